import type { Finding, HookResult, Report } from '../../result/types.ts';
import { inert } from '../../support/text/inert.ts';
import { caveatsOf } from '../caveats.ts';
import { findingText } from '../evidence.ts';
import { codeBlock } from '../markdown.ts';
import { summaryLine } from '../summary.ts';

/** GitHub drops a step's whole summary if it is over 1 MiB. */
const MAX_BYTES = 1_000_000;

/** Markdown for `$GITHUB_STEP_SUMMARY`. */
export function jobSummary(report: Report): string {
  const blocks = [
    '## hook-selftests',
    plain(summaryLine(report)),
    ...caveatsOf(report).map((caveat) => `> ${plain(caveat)}`),
    ...report.findings.map(findingBlock),
    ...(report.hooks.length > 0 ? [hooksTable(report.hooks)] : []),
  ];
  let bytes = 0;
  const shown = blocks.filter((block) => {
    bytes += Buffer.byteLength(block) + 2;
    return bytes <= MAX_BYTES;
  });
  if (shown.length < blocks.length) shown.push('The rest is too long for a summary. The log has all of it.');
  return `${shown.join('\n\n')}\n`;
}

function findingBlock(finding: Finding): string {
  const { severity, rule, file, line } = finding;
  return `**${severity}** \`${rule}\` in ${plain(`${file}:${line}`)}\n\n${codeBlock(inert(findingText(finding)))}`;
}

function hooksTable(hooks: HookResult[]): string {
  const rows = hooks.map(({ id, selftest, runs, refusals, status, why }) =>
    [id, selftest, runs, refusals, why ? `${status}: ${why}` : status].map((cell) => plain(String(cell))),
  );
  const headings = ['Hook', 'Self-test', 'Inputs', 'Refused', 'Status'];
  return [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** One line in which no character means anything to Markdown. */
function plain(text: string): string {
  return inert(text)
    .replace(/\s+/g, ' ')
    .replace(/[!-/:-@[-`{-~]/g, '\\$&');
}
