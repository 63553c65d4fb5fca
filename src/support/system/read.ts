import { readFileSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { UserError } from '../user-error.ts';

const MAX_MEGABYTES = 16;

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
  return orUnreadable(path, () => {
    const stats = statSync(path);
    // Opening a FIFO would wait for ever.
    if (!stats.isFile()) throw new Unreadable(path, 'not a regular file');
    if (stats.size > MAX_MEGABYTES * 2 ** 20)
      throw new Unreadable(path, `larger than the limit of ${MAX_MEGABYTES} MB`);
    return readFileSync(path, 'utf8');
  });
}

/** Words a failure of the file system for the user. */
export function orUnreadable<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const why = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw why ? new Unreadable(path, why) : error;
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
