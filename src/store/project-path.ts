import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { mistakeAt } from '../support/json/document.ts';
import { isWithin } from '../support/system/paths.ts';
import type { Place } from '../support/text/place.ts';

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
