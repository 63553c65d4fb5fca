import type { Report } from '../../result/types.ts';
import { caveatsOf } from '../caveats.ts';
import { summaryLine } from '../summary.ts';
import { byPlugin } from '../text/by-plugin.ts';
import { findingBlocks, firstToMend } from '../text/findings.ts';
import { mendingBlocks } from '../text/mending.ts';
import { painter } from '../text/paint.ts';
import { effectTables, hookTables, shortfalls } from '../text/tables.ts';
import type { Look } from '../types.ts';

export function render(report: Report, _failOn?: string, { colour, verbose }: Look = {}): string {
  const paint = painter(colour);
  const { findings, hooks, command } = report;
  // The cause of a missing sandbox goes to stderr, after the report.
  const caveats = [...shortfalls(report), ...caveatsOf({ ...report, sandboxFailure: undefined })];
  const hasErrors = findings.some(({ severity }) => severity === 'error');
  const isClean = findings.length === 0 && !report.sandboxFailure && !report.interrupted;
  const ending = [
    ...caveats.map((caveat) => paint(caveat.replaceAll('\n', ' '), 'dim')),
    paint(summaryLine(report), hasErrors ? 'red' : isClean ? 'green' : 'bold'),
  ];
  const blocks = [
    ...byPlugin(findings, paint, (some) => findingBlocks(some, paint, verbose)),
    ...hooks.flatMap((hook) => hookTables(hook, command === 'fuzz', paint)),
    ...(verbose ? effectTables(report, paint) : []),
    ...firstToMend(findings, paint),
    ...mendingBlocks(report, paint),
    ending.join('\n'),
  ];
  return `${blocks.join('\n\n')}\n`;
}
