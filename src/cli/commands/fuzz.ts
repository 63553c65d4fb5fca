import { saveFindings } from '../../store/saved.ts';
import { complain } from '../complain.ts';
import { printReport } from '../output.ts';
import { checkOptions, INPUT_OPTIONS, REPORT_OPTIONS, RUN_OPTIONS, runCheck } from '../run-check.ts';
import type { Command } from '../types.ts';

export const command: Command = {
  usage: '[PATH...]',
  about: `Searches deeply, with a new seed and with evasive rewrites too. What it finds is saved, and tried first next time.
Ctrl-C prints what was found so far. --fail-on defaults to warning.`,
  example: 'hook-selftests fuzz .claude/hooks/guard.sh --time 5m',
  options: ['time', 'runs', 'seed', 'cold', ...REPORT_OPTIONS, ...RUN_OPTIONS, ...INPUT_OPTIONS],

  async run(paths, options, signal) {
    const { report, projects } = await runCheck({ ...checkOptions(paths, options, signal), command: 'fuzz' });
    const exitCode = await printReport(report, options);
    try {
      for (const project of projects) saveFindings(project.root, project.report);
    } catch (error) {
      // The search is done and reported, so a full or read-only state folder does not fail it.
      complain(`the findings were not saved. ${(error as Error).message}`);
    }
    return exitCode;
  },
};
