import { checkOptions, checkOrWatch, REPORT_OPTIONS, RUN_OPTIONS } from '../run-check.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '[PATH...]',
  about: `Runs the embedded test of each script with a "# CLAUDE_HOOK_SELFTEST" line, in a sandbox, and nothing else.
claude-hook-selftests is the same.`,
  example: 'hook-selftests selftest --changed',
  options: [...REPORT_OPTIONS, ...RUN_OPTIONS, 'watch'],

  run: (paths, options, signal) =>
    checkOrWatch({ ...checkOptions(paths, options, signal), command: 'selftest' }, options),
};
