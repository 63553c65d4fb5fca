import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../discover/types.ts';
import { isWithin } from '../paths.ts';
import { mistakeAt } from './json-document.ts';

/** The absolute form of a path that the settings name at `place`. It must exist and, links followed, be in the project. */
export function pathInProject(root: string, path: string, place: Place): string {
  const absolute = join(root, path);
  if (!existsSync(absolute)) throw mistakeAt(place, `${JSON.stringify(path)} does not exist in the project.`);
  if (leadsOutside(root, absolute)) throw mistakeAt(place, `${JSON.stringify(path)} links to outside the project.`);
  return realpathSync(absolute);
}

export function leadsOutside(root: string, existingPath: string): boolean {
  return !isWithin(realpathSync(existingPath), realpathSync(root));
}
