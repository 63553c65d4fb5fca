import { closeSync, constants, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { UserError } from '../user-error.ts';

export const MAX_BYTES = 16 * 2 ** 20;

/** A file that cannot be looked at. Discovery notes it and goes on. */
export class Unreadable extends UserError {
  readonly path: string;
  readonly why: string;

  constructor(path: string, why: string) {
    super(`${path}: ${why}`);
    this.path = path;
    this.why = why;
  }
}

export function readText(path: string): string {
  return readBytes(path).toString();
}

/** For a file that we parse or write back, where a wrong byte is a mistake. Undefined if it does not exist. */
export function readUtf8(path: string, file: string, { keepBom = false } = {}): string | undefined {
  try {
    if (!statSync(path, { throwIfNoEntry: false })) return undefined;
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: keepBom }).decode(readBytes(path));
  } catch (error) {
    throw new UserError(`${file}: cannot be read: ${error instanceof Unreadable ? error.why : causeOf(error)}.`);
  }
}

/** Fills `buffer` from `position` on, and returns the part that was filled. */
export function readPart(path: string, buffer: Buffer, position = 0): Buffer {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, position));
  } finally {
    closeSync(descriptor);
  }
}

/** The paths in a folder, sorted. None if it cannot be read. */
export function pathsIn(folder: string): string[] {
  const names = attempt([], () => orUnreadable(folder, () => readdirSync(folder))) ?? [];
  return names.sort().map((name) => join(folder, name));
}

/** Words a failure of the file system for the user. */
export function orUnreadable<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw (error as NodeJS.ErrnoException).errno ? new Unreadable(path, causeOf(error)) : error;
  }
}

/** Runs `read`. A file that it cannot look at goes into `problems`. */
export function attempt<T>(problems: Unreadable[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    problems.push(error);
    return undefined;
  }
}

/** Why a file operation failed, in words and without the absolute path that Node's own message holds. */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

function readBytes(path: string): Buffer {
  return orUnreadable(path, () => {
    const stats = statSync(path);
    // Opening a FIFO would wait for ever.
    if (!stats.isFile()) throw new Unreadable(path, 'not a regular file');
    if (stats.size > MAX_BYTES) throw new Unreadable(path, `larger than the limit of ${MAX_BYTES / 2 ** 20} MB`);
    return readFileSync(path);
  });
}
