import type { Written } from './types.ts';

/** What a hook meant to write. Even `git status` writes the index. */
export function ownWrites(written: Written[]): Written[] {
  return written.filter(({ path }) => !path.endsWith('.git/index'));
}
