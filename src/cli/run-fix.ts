import type { CheckOptions } from '../engine/options.ts';
import { fix } from '../fix/fix.ts';
import { UserError } from '../support/user-error.ts';
import type { Options } from './options.ts';
import { printReport } from './output.ts';
import { runCheck } from './run-check.ts';

export async function runFix(wanted: CheckOptions, options: Options): Promise<number> {
  if (!options.fix) throw new UserError('--dry-run goes with --fix.');
  if (options.staged) throw new UserError('--fix edits the working tree, so it does not go with --staged.');
  if (options.watch) throw new UserError('--fix does not go with --watch.');
  const report = await fix(wanted, async (asked) => (await runCheck(asked)).report, options['dry-run']);
  return printReport(report, options);
}
