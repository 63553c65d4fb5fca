import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { discover } from '../discover/discover.ts';
import { hooksFoldersOf, isScript } from '../discover/nothing-found.ts';
import { filesOf, homeOf } from '../discover/select.ts';
import type { Hook, Project } from '../discover/types.ts';
import { dependenciesIn } from '../discover/uses/dependencies.ts';
import { parseOrNothing } from '../support/json/parse.ts';
import { valueAt } from '../support/json/values.ts';
import { configFolder } from '../support/system/claude-folders.ts';
import { isWithin } from '../support/system/paths.ts';
import { isFile, realPath } from '../support/system/stat.ts';
import type { Edit } from './edit.ts';

/** What to check after an edit. */
export interface Affected {
  project: Project;
  paths: string[];
  /** The ids of the hooks, where the paths hold others too. */
  only?: string[];
  user: boolean;
}

/** Undefined if the file has nothing to do with a hook. */
export function affectedBy({ path, before }: Edit): Affected | undefined {
  if (!isFile(path)) return undefined;
  const user = isWithin(path, realPath(configFolder(homedir())));
  const project = discover({ cwd: dirname(path), user });
  const { hooks, wiringFiles, testFiles } = project;

  if (wiringFiles.some((file) => file.path === path)) {
    const old = parseOrNothing(before ?? '');
    const rewired = hooks.filter((hook) => hook.wiring?.in.path === path && !isWiredAlike(hook, old));
    return { project, user, paths: [path], only: rewired.map(({ id }) => id) };
  }

  const real = realPath(path);
  const dependenciesOf = dependenciesIn(project);
  const users = hooks.filter((hook) => filesOf(hook).includes(real) || dependenciesOf(hook).files.includes(real));
  if (users.length > 0) {
    const paths = users.map((hook) =>
      hook.script && isWithin(hook.script.path, project.root) ? hook.script.path : homeOf(hook),
    );
    return { project, user, paths: [...new Set(paths)], only: users.map(({ id }) => id) };
  }

  // A script is often written before its wiring.
  const hooksFolders = hooksFoldersOf([path, ...wiringFiles.map((file) => file.path)]);
  const isNewHook = hooksFolders.includes(dirname(path)) && isScript(path) && !testFiles.includes(path);
  return isNewHook ? { project, user, paths: [path] } : undefined;
}

/** Settings hold much besides hooks, and a new permission must not cost a run of every hook. */
function isWiredAlike({ wiring }: Hook, old: unknown): boolean {
  if (!wiring || old === undefined) return false;
  const own = [wiring.path, [...wiring.path.slice(0, -2), 'matcher'], ['env'], ['disableAllHooks']];
  return own.every((path) => isDeepStrictEqual(valueAt(old, path), valueAt(wiring.in.data, path)));
}
