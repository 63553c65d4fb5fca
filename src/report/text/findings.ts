import { sortBy } from 'es-toolkit';
import { describeInput } from '../../inputs/subjects.ts';
import { rankOf } from '../../result/severity.ts';
import type { Finding, Severity } from '../../result/types.ts';
import { distinct, groupBy } from '../../support/lists.ts';
import { plural } from '../../support/text/plural.ts';
import { withoutEnd } from '../../support/text/shorten.ts';
import { evidenceOf } from '../evidence.ts';
import { byWorth } from './order.ts';
import type { Paint, Style } from './paint.ts';

const STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', note: 'cyan' };
const LABEL_WIDTH = 9;
const LONGEST_LINE = 160;
/** A hook gets one block for each of these. */
const PER_HOOK = ['guard/bypass', 'selftest/failed'];
/** The causes of a bypass, the most ordinary first. */
const ORDINARY = ['respelling', 'options', 'surroundings', 'allowed-word', 'if', 'wording', 'words', 'link'];
const FIRST_TO_MEND = 3;
const LONGEST_SUMMARY = 110;
const MOST_LEAKS = 10;
const MOST_LINES = { selftest: 40, other: 8 };

/** The findings, the one most worth mending first. Without `verbose`, the notes are a line for each rule. */
export function findingBlocks(findings: Finding[], paint: Paint, verbose = false): string[] {
  const folded = verbose ? [] : findings.filter(({ severity, repeats }) => severity === 'note' && !repeats);
  const groups = groupsOf(findings.filter((finding) => !folded.includes(finding)));
  const blocks = groups.flatMap(([first, ...others]) => (first ? block(first, others, paint, verbose) : []));
  return folded.length > 0 ? [...blocks, noteLines(folded, paint)] : blocks;
}

/** A long report scrolls its start off the screen, so its end names the first few again. */
export function firstToMend(findings: Finding[], paint: Paint): string[] {
  const firsts = groupsOf(findings.filter(({ severity, plugin }) => severity !== 'note' && !plugin)).flatMap(
    ([first]) => first ?? [],
  );
  if (firsts.length <= FIRST_TO_MEND) return [];
  const lines = firsts.slice(0, FIRST_TO_MEND).map((finding, index) => `  ${index + 1}. ${paint(oneLine(finding))}`);
  return [[paint('Mend these first:', 'bold'), ...lines].join('\n')];
}

/** The same words about many hooks are said once, with all their places. */
function groupsOf(findings: Finding[]): Finding[][] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const alike = groupBy(findings, (finding) => {
    const { rule, severity, message, fix, refused, id, hook } = byId.get(finding.repeats ?? '') ?? finding;
    if (PER_HOOK.includes(rule)) return [rule, hook].join('\0');
    return refused || rule === 'guard/case' ? id : [rule, severity, message, fix].join('\0');
  });
  return byWorth(
    alike.map((group) => sortBy(group, [({ severity }) => rankOf(severity), ({ cause }) => ORDINARY.indexOf(cause)])),
  );
}

function noteLines(notes: Finding[], paint: Paint): string {
  const lines = byWorth(groupBy(notes, ({ rule }) => rule)).flatMap(([first, ...others]) =>
    first ? `  ${paint(oneLine(first))}${others.length > 0 ? paint(` (and ${others.length} more)`, 'dim') : ''}` : [],
  );
  return [
    `${paint(plural(notes.length, 'note'), STYLES.note)}${paint(', which --verbose shows in full:', 'dim')}`,
    ...lines,
  ].join('\n');
}

function oneLine(finding: Finding): string {
  return `${placeOf(finding)}: ${finding.rule}: ${withoutEnd(finding.message.replace(/\s+/g, ' '), LONGEST_SUMMARY)}`;
}

function block(finding: Finding, others: Finding[], paint: Paint, verbose: boolean): string {
  const { severity, rule, id, message, sourceLine, line, fix, reproduce } = finding;
  const heading = `${paint(placeOf(finding), 'bold')}: ${paint(severity, STYLES[severity])} ${paint(rule, 'bold')} ${paint(`[${id}]`, 'dim')}`;
  const evidence = evidenceOf(finding);
  const elsewhere = [...new Set(others.map(placeOf))].filter((place) => place !== placeOf(finding));
  const mostLines = rule.startsWith('selftest/') ? MOST_LINES.selftest : MOST_LINES.other;
  const rows = [
    ...evidence.map(([label, text]) => [label, text && clip(text, mostLines)]),
    rule === 'guard/bypass'
      ? ['leaks', leaks(finding, others, verbose)]
      : ['same in', elsewhere.join(elsewhere.length > MOST_LINES.other ? ', ' : '\n')],
    ['fix', fix],
    ['--fix', finding.mend && `${finding.mend.description}.`],
    ['again', reproduce],
  ];
  const source =
    sourceLine?.trim() && !sourceLine.startsWith('#!') && `${String(line).padStart(6)} | ${clip(sourceLine.trim(), 1)}`;
  return [
    heading,
    ...(source ? [paint(source, 'dim')] : []),
    hang('  ', paint(message)),
    ...rows.flatMap(([label, text]) =>
      label && text ? hang(`  ${paint(label.padEnd(LABEL_WIDTH), 'dim')}`, paint(text), LABEL_WIDTH) : [],
    ),
  ].join('\n');
}

/** A line for each other decision of the guard that lets something by, with its most ordinary input. */
function leaks(first: Finding, others: Finding[], verbose: boolean): string {
  const shown = verbose ? others : distinct([first, ...others], placeOf).slice(1);
  const lines = sortBy(shown, ['file', 'line']).map(({ file, line, id, event = '', input }) => {
    const place = file === first.file ? `line ${line}` : `${file}:${line}`;
    return `${place}: ${describeInput({ event, fields: input ?? {} })} [${id}]`;
  });
  const kept = verbose ? lines : lines.slice(0, MOST_LEAKS);
  const rest = others.length - kept.length;
  return [...kept, ...(rest > 0 ? [`and ${rest} more, which --verbose shows`] : [])].join('\n');
}

function placeOf({ file, line, column }: Finding): string {
  return `${file.replaceAll('\n', '\\n')}:${line}:${column}`;
}

/** Later lines are indented, so that no text of a hook's can pass for a line of ours. */
function hang(start: string, text: string, width = 0): string {
  return start + text.replaceAll('\n', `\n  ${' '.repeat(width)}`);
}

function clip(text: string, mostLines: number): string {
  const lines = text
    .replace(/^(.+\n)\1+(?:.*….*\n\1+)?/m, '$1…\n')
    .split(/\r?\n/)
    .map((line) => withoutEnd(line, LONGEST_LINE));
  if (lines.length <= mostLines + 1) return lines.join('\n');
  const half = mostLines / 2;
  return [...lines.slice(0, half), `… ${lines.length - mostLines} more lines …`, ...lines.slice(-half)].join('\n');
}
