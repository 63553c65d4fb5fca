import { join } from 'node:path';
import { intersection } from 'es-toolkit';
import { hooksFoldersOf, refuseEmpty, refuseIdleScripts } from '../../discover/nothing-found.ts';
import type { Hook, Project, WiringFile } from '../../discover/types.ts';
import { refuseUnknownEvent } from '../../exec/target.ts';
import { RULES } from '../../rules/index.ts';
import { isIgnored, readSettings, refuseStrayEntries, type Settings } from '../../store/settings.ts';
import { realPath } from '../../support/system/stat.ts';
import { UserError } from '../../support/user-error.ts';
import type { CheckOptions } from '../options.ts';
import { hooksTouchedBy, touchesSettings } from './changed.ts';
import type { Changes } from './git-changes.ts';
import { shardOf } from './shard.ts';
import { type Tree, workingTree } from './tree.ts';

/** The hooks that a run is about. */
export interface Scope {
  project: Project;
  settings: Settings;
  /** Those that the report lists. */
  listed: Hook[];
  /** Those of them that are run. */
  chosen: Hook[];
  /** Nothing has narrowed the run. */
  isWhole: boolean;
}

export function findScope(options: CheckOptions, { project, changes }: Tree = workingTree(options)): Scope {
  const { paths = [], shard, only } = options;
  if (options.event !== undefined) refuseUnknownEvent(options.event);
  const settings = settingsOf(project);
  const isAboutChanges = options.changed !== undefined || Boolean(options.staged);
  refuseIdleScripts(project, hooksFoldersInQuestion(project, paths, changes), settings.ignores);
  // The commit that removes the last hook must not be stopped.
  if (!isAboutChanges) refuseEmpty(project, paths);
  const hasNoTest = project.hooks.every(({ script }) => script?.markerLine === undefined);
  if (options.command === 'selftest' && !isAboutChanges && hasNoTest) {
    throw new UserError('No self-tests: no script here has a "# CLAUDE_HOOK_SELFTEST" line.');
  }
  if (paths.length === 0) refuseStrayEntries(settings, project.hooks);

  const inShard = shard && shardOf(project.hooks, shard);
  const isWanted = (hook: Hook): boolean =>
    !isIgnored(settings, hook) && (inShard?.has(hook.id) ?? true) && (only?.includes(hook.id) ?? true);
  const listed = project.hooks.filter(isWanted);
  const affected = changes && hooksTouchedBy(changes, project);
  const chosen = listed.filter(({ id }) => affected?.has(id) ?? true);
  const isWhole = paths.length === 0 && !isAboutChanges && !shard && !only && !options.rules;
  const wiringFiles = changes?.isCommit ? filesOfCommit(project, changes, chosen) : project.wiringFiles;
  return { project: { ...project, wiringFiles }, settings, listed, chosen, isWhole };
}

export function settingsOf({ root }: Project): Settings {
  const ruleIds = RULES.map(({ id }) => id);
  return readSettings(root, ruleIds);
}

/** A change that has nothing to do with hooks is not stopped for wiring that was lost before it. */
function hooksFoldersInQuestion({ root, wiringFiles }: Project, paths: string[], changes?: Changes): string[] {
  const own = paths.length === 0 ? [join(root, '.claude/settings.json')] : [];
  const known = hooksFoldersOf([...own, ...wiringFiles.map(({ path }) => path)]);
  return changes ? intersection(known, hooksFoldersOf(changes.paths)) : known;
}

/** A commit does not answer for the faults of a wiring file that it has nothing to do with. */
function filesOfCommit({ root, wiringFiles }: Project, changes: Changes, chosen: Hook[]): WiringFile[] {
  if (touchesSettings(changes, root)) return wiringFiles;
  const concerned = new Set([...changes.paths, ...chosen.map(({ wiring }) => wiring?.in.path)]);
  return wiringFiles.filter(({ path }) => concerned.has(path) || concerned.has(realPath(path)));
}
