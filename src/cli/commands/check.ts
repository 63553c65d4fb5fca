import { checkOptions, checkOrWatch, INPUT_OPTIONS, REPORT_OPTIONS, RUN_OPTIONS } from '../run-check.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '[PATH...]',
  about: `Finds Claude Code hooks, runs their self-tests, checks their wiring and fuzzes them, all in a sandbox.
PATH is a folder, a hook script or a wiring file. The default is the project around the working directory.
Exit 0: nothing at or above --fail-on (default: error). Exit 1: findings. Exit 2: the job could not be done.`,
  example: 'hook-selftests .claude/hooks/guard.sh --fail-on warning',
  options: [...REPORT_OPTIONS, ...RUN_OPTIONS, ...INPUT_OPTIONS, 'watch', 'fix', 'dry-run'],

  run: (paths, options, signal) => checkOrWatch(checkOptions(paths, options, signal), options),
};
