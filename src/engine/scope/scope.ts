import { discover } from '../../discover/discover.ts';
import { refuseEmpty } from '../../discover/nothing-found.ts';
import type { Hook, Project } from '../../discover/types.ts';
import { refuseUnknownEvent } from '../../exec/target.ts';
import { RULES } from '../../rules/index.ts';
import { isIgnored, readSettings, refuseStrayEntries, type Settings } from '../../store/settings.ts';
import { UserError } from '../../support/user-error.ts';
import type { CheckOptions } from '../options.ts';
import { affectedHooks } from './changed.ts';
import { shardOf } from './shard.ts';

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

export function findScope(options: CheckOptions): Scope {
  const { cwd = process.cwd(), paths = [], user, changed, shard, only } = options;
  if (options.event !== undefined) refuseUnknownEvent(options.event);
  const project = discover({ cwd, paths, user });
  const settings = readSettings(
    project.root,
    RULES.map(({ id }) => id),
  );
  // The commit that removes the last hook must not be stopped.
  if (changed === undefined) refuseEmpty(project, paths);
  const hasNoTest = project.hooks.every(({ script }) => script?.markerLine === undefined);
  if (options.command === 'selftest' && changed === undefined && hasNoTest) {
    throw new UserError('No self-tests: no script here has a "# CLAUDE_HOOK_SELFTEST" line.');
  }
  if (paths.length === 0) refuseStrayEntries(settings, project.hooks);

  const inShard = shard && shardOf(project.hooks, shard);
  const isWanted = (hook: Hook): boolean =>
    !isIgnored(settings, hook) && (inShard?.has(hook.id) ?? true) && (only?.includes(hook.id) ?? true);
  const listed = project.hooks.filter(isWanted);
  const affected = changed === undefined ? undefined : affectedHooks(project, changed);
  const chosen = listed.filter(({ id }) => affected?.has(id) ?? true);
  const isWhole = paths.length === 0 && changed === undefined && !shard && !only && !options.rules;
  return { project, settings, listed, chosen, isWhole };
}
