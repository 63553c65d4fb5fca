import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import type { Format } from '../report/types.ts';
import { fails, usualFailOn } from '../result/severity.ts';
import type { Report } from '../result/types.ts';
import { writeWhole } from '../support/system/write-whole.ts';
import { complain } from './complain.ts';
import type { Options } from './options.ts';

/** Prints a report as the options ask, and returns the exit code that goes with it. */
export async function printReport(report: Report, options: Options): Promise<number> {
  const { 'fail-on': failOn = usualFailOn(report.command), output, verbose } = options;
  const onActions = process.env.GITHUB_ACTIONS === 'true' && !output;
  const { format = onActions ? 'github' : 'text' } = options;
  const { render }: Format = await import(`../report/formats/${format}.ts`);
  emit(render(report, failOn, { verbose, colour: !output && wantsColour(process.stdout) }), output);

  const summaryFile = process.env.GITHUB_STEP_SUMMARY;
  if (format === 'github' && summaryFile) {
    const { jobSummary } = await import('../report/formats/github-summary.ts');
    appendFileSync(summaryFile, jobSummary(report));
  }
  if (report.sandboxFailure) {
    complain(report.sandboxFailure);
    return 2;
  }
  if (report.hooks.some(({ status }) => status === 'incomplete')) return 2;
  return report.findings.some((finding) => fails(finding, failOn)) ? 1 : 0;
}

/** Writes to the file that `--output` names, or else to stdout. */
export function emit(text: string, output?: string): void {
  if (!output) process.stdout.write(text);
  else if (statSync(output, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(output, text);
  else writeWhole(output, output, () => text);
}

export function wantsColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(stream.isTTY) && TERM !== 'dumb';
}
