import { printReport } from '../output.ts';
import { checkOptions, REPORT_OPTIONS, RUN_OPTIONS, runCheck } from '../run-check.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '[PATH...]',
  about: `Breaks a copy of each hook in small ways, and reports the changes that its self-test fails to notice.
Each comes with an input on which the changed hook and the original behave differently.
Exit 1 on a warning, unless --fail-on says otherwise.`,
  example: 'hook-selftests mutate .claude/hooks/guard.sh',
  options: [...REPORT_OPTIONS, ...RUN_OPTIONS, 'event', 'tool'],

  async run(paths, options, signal) {
    const { report } = await runCheck({ ...checkOptions(paths, options, signal), command: 'mutate' });
    return printReport(report, options);
  },
};
