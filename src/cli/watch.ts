import { type FSWatcher, watch as watchFolder } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { discover } from '../discover/discover.ts';
import type { Project } from '../discover/types.ts';
import { dependenciesIn } from '../discover/uses/dependencies.ts';
import type { CheckOptions } from '../engine/options.ts';
import { hooksTouchedBy } from '../engine/scope/changed.ts';
import type { Report } from '../result/types.ts';
import { isFolder } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';
import { complain } from './complain.ts';
import { runCheck } from './run-check.ts';

/** An editor saves a file in several steps. */
const SETTLE_MS = 150;

type Show = (report: Report) => unknown;

/** Checks every hook, then each hook again whenever something that it rests on is saved. Ends when the signal aborts. */
export async function watch(options: CheckOptions, show: Show): Promise<void> {
  const { cwd = process.cwd(), paths, user, signal } = options;
  const saved = new Set<string>();
  let project = discover({ cwd, paths, user });
  let watchers = watchProject(project, saved);
  const round = async (narrowed: CheckOptions): Promise<void> => {
    const { report } = await runCheck({ ...options, ...narrowed });
    if (!signal?.aborted) await show(report);
  };
  const recheck = async (changed: string[]): Promise<void> => {
    const before = project;
    project = discover({ cwd, paths, user });
    const stale = watchers;
    watchers = watchProject(project, saved);
    for (const watcher of stale) watcher.close();
    const only = touchedHooks(changed, before, project);
    if (only.length > 0 || wiringDiffers(before, project)) await round({ only, changed: undefined });
  };
  try {
    await round({});
    process.stderr.write('Watching for changes. Ctrl-C ends it.\n');
    while (!signal?.aborted) {
      const count = saved.size;
      await sleep(SETTLE_MS);
      if (count === 0 || saved.size > count || signal?.aborted) continue;
      const changed = [...saved];
      saved.clear();
      await recheck(changed).catch(carryOn);
    }
  } finally {
    for (const watcher of watchers) watcher.close();
  }
}

function touchedHooks(paths: string[], before: Project, project: Project): string[] {
  const known = new Set(before.hooks.map(({ id }) => id));
  const touched = hooksTouchedBy({ paths, isUnseenChange: () => false }, project);
  return project.hooks.map(({ id }) => id).filter((id) => touched.has(id) || !known.has(id));
}

// A file that no longer parses may wire no hook at all.
function wiringDiffers(before: Project, project: Project): boolean {
  const texts = ({ wiringFiles }: Project): string =>
    JSON.stringify(wiringFiles.map(({ file, source }) => [file, source]));
  return texts(before) !== texts(project);
}

// Folders are watched, as editors replace a file rather than write to it, and only these: a project may be huge.
function watchProject(project: Project, saved: Set<string>): FSWatcher[] {
  const { root, hooks, wiringFiles } = project;
  const dependencies = hooks.map(dependenciesIn(project));
  const folders = new Set([
    ...['.', '.claude', '.claude/hooks', '.claude/agents', '.claude/commands'].map((name) => join(root, name)),
    ...wiringFiles.map(({ path }) => dirname(path)),
    ...dependencies.flatMap(({ files, folders }) => [...files.map(dirname), ...folders]),
  ]);
  return [...folders]
    .filter(isFolder)
    .map((folder) =>
      watchFolder(folder, (_, name) => saved.add(join(folder, name ?? ''))).on('error', () => saved.add(folder)),
    );
}

/** A half-written file must not end the watch. */
function carryOn(error: unknown): void {
  if (!(error instanceof UserError)) throw error;
  complain(error.message);
}
