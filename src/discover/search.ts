import { isWithin } from '../support/system/paths.ts';
import type { Unreadable } from '../support/system/read.ts';

/** What one discovery goes by, and what it gathers on the way. All paths are absolute. */
export interface Search {
  root: string;
  home: string;
  user: boolean;
  /** What the user named. With none, the whole project. */
  targets: string[];
  problems: Unreadable[];
  pathFolders: Set<string>;
  claudeHome?: string;
}

export function isWanted(path: string, { targets }: Search): boolean {
  return targets.length === 0 || targets.some((target) => isWithin(path, target));
}

/** Whether this run may look at a script there. */
export function isReadable(path: string, { root, user, claudeHome }: Search): boolean {
  return isWithin(path, root) || (user && claudeHome !== undefined && isWithin(path, claudeHome));
}
