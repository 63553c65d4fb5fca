import { claudeFolders } from '../../support/system/claude-folders.ts';
import { isWithin } from '../../support/system/paths.ts';
import { realPath } from '../../support/system/stat.ts';
import type { Search } from '../search.ts';

/** Whether a path leads out of the project into the user's own set-up, which is read only with --user. */
export function isClosed(path: string, { root, home, user }: Pick<Search, 'root' | 'home' | 'user'>): boolean {
  const target = realPath(path);
  return !user && !isWithin(target, root) && claudeFolders(home).some((folder) => isWithin(target, folder));
}
