import type { Mended, Mending, Report } from '../../result/types.ts';
import { distinct } from '../../support/lists.ts';
import { plural } from '../../support/text/plural.ts';
import { withoutEnd } from '../../support/text/shorten.ts';
import type { Paint, Style } from './paint.ts';

const LONGEST_LINE = 240;
const DIFF_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };

/** What `--fix` has done, or what it could do. */
export function mendingBlocks({ mending, findings }: Report, paint: Paint): string[] {
  const count = findings.filter(({ mend }) => mend).length;
  if (!mending) return count > 0 ? [`--fix can mend ${count} of these.`] : [];
  // The carriage return of a Windows line end would be spelled out.
  const diff = mending.diff.split(/\r?\n/).map((line) => paint(line, DIFF_STYLES[line[0] ?? '']));
  const lines = linesOf(mending).map((line) => paint(withoutEnd(line.replaceAll('\n', ' '), LONGEST_LINE)));
  return [diff.join('\n').trimEnd(), lines.join('\n')].filter(Boolean);
}

function linesOf({ mended, declined, isWritten }: Mending): string[] {
  const heading = isWritten
    ? `Mended ${plural(mended.length, 'finding')}:`
    : `--fix would mend ${plural(mended.length, 'finding')}:`;
  return [
    mended.length > 0 ? heading : 'Nothing was mended.',
    ...distinct(mended.map(mendedLines)).flat(),
    ...(declined.length > 0 ? ['Tried, and left as it is:'] : []),
    ...distinct(declined.map(({ file, rule, reason }) => `  ${file}: ${rule}, since ${reason}.`)),
  ];
}

function mendedLines({ file, rule, description, nowRefuses, notRun }: Mended): string[] {
  return [
    `  ${file}: ${description} (${rule})`,
    ...(nowRefuses ? [`    The hook now refuses what it let through, such as: ${nowRefuses}`] : []),
    ...(notRun ? [`    Checked without a run: ${notRun}`] : []),
  ];
}
