import { join, relative } from 'node:path';
import { memoize } from 'es-toolkit';
import { projectsAbove } from '../../discover/root.ts';
import { homeOf } from '../../discover/select.ts';
import type { Hook, Project } from '../../discover/types.ts';
import { dependenciesIn } from '../../discover/uses/dependencies.ts';
import { BASELINE_FILE } from '../../store/baseline.ts';
import { inFolder, readSettings, SETTINGS_FILE } from '../../store/settings.ts';
import { isWithin } from '../../support/system/paths.ts';
import type { Changes } from './git-changes.ts';

export const OWN_FILES = [SETTINGS_FILE, BASELINE_FILE];

/** The ids of the hooks that the changes can affect. */
export function hooksTouchedBy(changes: Changes, project: Project): Set<string> {
  const dependenciesOf = dependenciesIn(project);
  if (touchesSettings(changes, project.root)) return new Set(project.hooks.map(({ id }) => id));
  const hasNewSettings = memoize((root: string) =>
    inFolder(relative(project.root, root), () => touchesSettings(changes, root)),
  );
  const isTouched = (hook: Hook): boolean => {
    if (projectsAbove(homeOf(hook), project.root).some(hasNewSettings)) return true;
    const { files, includes } = dependenciesOf(hook);
    return changes.paths.some(includes) || files.some(changes.isUnseenChange);
  };
  return new Set(project.hooks.filter(isTouched).map(({ id }) => id));
}

/** Our own files and folders in a project bear on all its hooks. */
export function touchesSettings({ paths, isUnseenChange }: Changes, root: string): boolean {
  const isTouched = (own: string): boolean => isUnseenChange(own) || paths.some((path) => isWithin(path, own));
  return [...OWN_FILES.map((name) => join(root, name)), ...readSettings(root).corpus].some(isTouched);
}
