import type { Written } from './types.ts';

/** What a hook meant to write. Even `git status` writes the index. */
export function ownWrites(written: Written[]): Written[] {
  return written.filter(({ path }) => !path.endsWith('.git/index'));
}

/** One of the project's own files, and not git's. A path on a drive of Windows only looks relative here. */
export function isInProject({ path }: Written): boolean {
  return !/^([/@]|[A-Za-z]:[\\/]|(.*\/)?\.git\/)/.test(path);
}
