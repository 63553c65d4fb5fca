import { join } from 'node:path';
import type { Hook, Project } from '../../discover/types.ts';
import { dependenciesIn } from '../../discover/uses/dependencies.ts';
import { BASELINE_FILE } from '../../store/baseline.ts';
import { readSettings, SETTINGS_FILE } from '../../store/settings.ts';
import { isWithin } from '../../support/system/paths.ts';
import { type Changes, changesSince } from './git-changes.ts';

/** The ids of the hooks that the changes since `ref` can affect. Where git cannot tell, all of them. */
export function affectedHooks(project: Project, ref: string): Set<string> {
  const changes = changesSince(project.root, ref);
  return changes ? hooksTouchedBy(changes, project) : idsOf(project.hooks);
}

export function hooksTouchedBy({ paths, isUnseenChange }: Changes, project: Project): Set<string> {
  const shared = sharedPaths(project);
  if (shared.some((own) => isUnseenChange(own) || paths.some((path) => isWithin(path, own))))
    return idsOf(project.hooks);
  const dependenciesOf = dependenciesIn(project);
  return idsOf(
    project.hooks.filter((hook) => {
      const { files, includes } = dependenciesOf(hook);
      return paths.some(includes) || files.some(isUnseenChange);
    }),
  );
}

/** Our own files and folders in the project, which bear on every hook. */
function sharedPaths({ root }: Project): string[] {
  return [join(root, SETTINGS_FILE), join(root, BASELINE_FILE), ...readSettings(root).corpus];
}

function idsOf(hooks: Hook[]): Set<string> {
  return new Set(hooks.map(({ id }) => id));
}
