import { checkProject } from '../api/check.ts';
import type { CheckedProjects } from '../api/each-project.ts';
import type { CheckOptions } from '../engine/options.ts';
import { UserError } from '../support/user-error.ts';
import type { OptionName, Options } from './options.ts';
import { printReport } from './output.ts';
import { startProgress } from './progress.ts';

export const REPORT_OPTIONS: OptionName[] = ['format', 'output', 'fail-on', 'verbose'];
export const RUN_OPTIONS: OptionName[] = ['jobs', 'timeout', 'user', 'changed', 'staged', 'shard', 'no-sandbox'];
export const INPUT_OPTIONS: OptionName[] = ['event', 'tool', 'client', 'http'];

export function checkOptions(paths: string[], options: Options, signal: AbortSignal): CheckOptions {
  const { jobs, timeout, user, changed, staged, shard, event, tool, client, http, time, runs, seed } = options;
  const backend = options['no-sandbox'] ? 'none' : undefined;
  const shared = { jobs, timeout, user, changed, staged, shard, event, tool, client, http, time, runs, seed };
  return { ...shared, paths, backend, warm: !options.cold, sources: options.format === 'html', signal };
}

/** Prints a report and returns its exit code. With `--watch` it prints one on each save, until Ctrl-C. */
export async function checkOrWatch(wanted: CheckOptions, options: Options): Promise<number> {
  if (options.fix || options['dry-run']) return (await import('./run-fix.ts')).runFix(wanted, options);
  if (!options.watch) return printReport((await runCheck(wanted)).report, options);
  if (options.staged) throw new UserError('--watch follows the working tree, so it does not go with --staged.');
  const { watch } = await import('./watch.ts');
  await watch(wanted, async (report) => void (await printReport(report, options)));
  return 0;
}

/** Runs the engine with progress on the terminal. */
export async function runCheck(options: CheckOptions): Promise<CheckedProjects> {
  const progress = startProgress(options.command === 'fuzz');
  try {
    return await checkProject({ ...options, onProgress: progress.hear });
  } finally {
    progress.end();
  }
}
