import { printReport } from '../output.ts';
import { checkOptions, REPORT_OPTIONS, RUN_OPTIONS, runCheck } from '../run-check.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '[PATH...]',
  about: `Runs the embedded test of each script with a "# CLAUDE_HOOK_SELFTEST" line, in a sandbox, and nothing else.
claude-hook-selftests is the same.`,
  example: 'hook-selftests selftest --changed',
  options: [...REPORT_OPTIONS, ...RUN_OPTIONS],

  async run(paths, options, signal) {
    const { report } = await runCheck({ ...checkOptions(paths, options, signal), command: 'selftest' });
    return printReport(report, options);
  },
};
