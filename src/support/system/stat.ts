import { accessSync, constants, lstatSync, realpathSync, type Stats, statSync } from 'node:fs';

/** Undefined for whatever cannot be reached: a missing file, a loop of links, a closed folder. */
export function statOf(path: string): Stats | undefined {
  return statsOrNothing(statSync, path);
}

/** Of a link itself, not of what it leads to. */
export function lstatOf(path: string): Stats | undefined {
  return statsOrNothing(lstatSync, path);
}

export function isAccessible(path: string, mode: number = constants.R_OK): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() ?? false;
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}

/** With links resolved, if it can be reached. */
export function realPath(path: string): string {
  return statOf(path) ? realpathSync.native(path) : path;
}

/** Git lists a file until its deletion is staged. A link that leads nowhere is still there. */
export function isDeleted(path: string): boolean {
  try {
    return !lstatSync(path);
  } catch (error) {
    return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
  }
}

function statsOrNothing(stat: typeof statSync, path: string): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
