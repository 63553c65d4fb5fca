import { maxBy, range, sortBy, sumBy } from 'es-toolkit';
import { distinct } from '../support/lists.ts';
import { remembered } from '../support/remember.ts';
import type { Place } from '../support/text/place.ts';
import type { Span } from '../support/text/spans.ts';
import { contains, lineStart, textOf } from '../support/text/spans.ts';
import { UNKNOWN } from './mapped-text.ts';
import type { SourceFile, SourceModel } from './model.ts';
import { lineOf } from './model.ts';
import type { Token } from './outline.ts';

/** A point in a hook's source. */
export interface Spot {
  in: SourceFile;
  offset: number;
}

/** A line that a trace names, by the path of its file. */
export interface SourceLine {
  path: string;
  line: number;
  /** Of a statement that has run, counted from 0. */
  column?: number;
}

/** Shorter pieces of text turn up in an answer or a pattern by chance. */
const SHORTEST = { message: 8, pattern: 3 };
const LONGEST_ANCHOR = 200;

export function placeOfSpot(spot: Spot): Place {
  return spot.in.placeAt(spot.offset);
}

/** The command string counts as one line. */
export function lineOfSpot(spot: Spot): SourceLine {
  return { path: spot.in.path, line: spot.in.path ? placeOfSpot(spot).line : 1 };
}

/** The numbers of the lines from one offset to another. */
export function linesOf(file: SourceFile, start: number, end: number): number[] {
  const [first = 0, last = 0] = [start, end].map((offset) => lineOfSpot({ in: file, offset }).line);
  return range(first, last + 1);
}

export function lineKey({ path, line }: SourceLine): string {
  return `${path}:${line}`;
}

/** The lines of the statement around a spot. Where others start before it on its line, its column tells it from them. */
export function statementKeys(spot: Spot): string[] {
  const { statements = [] } = spot.in.outline ?? {};
  const before = statements.filter(({ start }) => start <= spot.offset);
  const own = maxBy(before, ({ start }) => start) ?? { start: 0, end: 0 };
  const [first, last] = [own.start, own.end].map((offset) => lineOfSpot({ ...spot, offset })) as [
    SourceLine,
    SourceLine,
  ];
  const start = lineStart(spot.in.source, own.start);
  const isFirst = !before.some((other) => other.start >= start && other.start < own.start);
  const column = isFirst ? undefined : own.start - start;
  return range(first.line, last.line + 1).map((line) =>
    statementKey({ path: first.path, line, column: line === first.line ? column : undefined }),
  );
}

export function statementKey(at: SourceLine): string {
  return at.column === undefined ? lineKey(at) : `${lineKey(at)}+${at.column}`;
}

/** How late in a run each statement ran, as a function of a spot in it. It is -1 for one that did not. */
export function turnsIn(lines: SourceLine[]): (spot: Spot) => number {
  const turns = new Map(lines.flatMap((at, turn) => [lineKey(at), statementKey(at)].map((key) => [key, turn])));
  return (spot) => Math.max(...statementKeys(spot).map((key) => turns.get(key) ?? -1));
}

/** Where the first statement of a traced line starts. */
export function spotAt({ files }: SourceModel, { path, line, column = 0 }: SourceLine): Spot | undefined {
  const file = files.find((one) => one.path === path);
  const start = file && lineStartsOf(file)[line - 1];
  return start === undefined || !file
    ? undefined
    : { in: file, offset: start + column + file.source.slice(start + column).search(/\S|$/) };
}

const lineStartsOf = remembered(({ source }: SourceFile): number[] => [
  0,
  ...Array.from(source.matchAll(/\n/g), ({ index }) => index + 1),
]);

/** Tells a spot from the hook's others without a line number: its line, and the test or function that it is under. */
export function anchorOf(spot: Spot): string {
  const starts = distinct(
    [blockAround(spot)?.head ?? spot.offset, spot.offset].map((offset) => lineStart(spot.in.source, offset)),
  );
  return starts
    .map((start) => lineOf(spot.in, start).slice(0, LONGEST_ANCHOR))
    .join(' ')
    .replace(/\s+/g, ' ');
}

/** The innermost branch, arm or function that holds a spot. `head` is where its test or its name stands. */
export function blockAround({ in: file, offset }: Spot): (Span & { head: number }) | undefined {
  const { branches = [], arms = [], functions = [] } = file.outline ?? {};
  const tested = branches.flatMap(({ condition, negated, taken, otherwise }) => {
    // After `test || exit`, all that follows counts as taken.
    const block = otherwise && otherwise.start < taken.start ? otherwise : taken;
    return negated ? { ...block, head: condition.start } : [];
  });
  const blocks = [...tested, ...[...arms, ...functions].map(({ start, end }) => ({ start, end, head: start }))];
  return maxBy(
    blocks.filter(({ start, end }) => start <= offset && offset < end),
    ({ start }) => start,
  );
}

/** A token, with the fixed parts between its expansions. */
export interface Phrase extends Spot {
  token: Token;
  parts: string[];
  /** It is a member of a list, or stands in a rule file. */
  isListed?: boolean;
}

/** The tokens that may be printed. */
export const messagesOf = remembered(({ files }: SourceModel): Phrase[] =>
  files.flatMap((file) =>
    file.tokens.flatMap((token) => {
      const pieces = token.text.split(new RegExp(`${UNKNOWN}|\\n|\\\\.|%[sd]|["{}]|\\$\\w+`));
      const parts = pieces
        .map((part) => part.trim())
        .filter((part) => part.length >= SHORTEST.message && /\s/.test(part));
      return parts.length > 0 && !token.isPattern ? { in: file, offset: token.start, token, parts } : [];
    }),
  ),
);

/** The tokens that an output repeats, those first of which it repeats most. */
export function messagesIn(model: SourceModel, output: string): Phrase[] {
  const found = messagesOf(model).flatMap((phrase) => {
    const size = sumBy(phrase.parts, (part) => (output.includes(part) ? part.length : 0));
    const whole = sumBy(phrase.parts, (part) => part.length);
    return size > 0 ? { phrase, score: size * (size / whole) } : [];
  });
  return found.sort((one, other) => other.score - one.score).map(({ phrase }) => phrase);
}

const needlesOf = remembered(({ files }: SourceModel): { phrases: Phrase[]; known: Map<string, Phrase[]> } => ({
  phrases: files.flatMap((file) =>
    file.tokens.map((token) => ({
      in: file,
      offset: token.start,
      token,
      parts: [coreOf(token.text)],
      isListed: isListed(file, token),
    })),
  ),
  known: new Map(),
}));

/** The tokens that a pattern was made of: the one that spells it, or else its parts, the longest first. */
export function tokensBehind(model: SourceModel, written: string): Phrase[] {
  const { phrases, known } = needlesOf(model);
  const core = coreOf(written);
  const find = (): Phrase[] => {
    const whole = phrases.filter(({ parts: [part] }) => part === core);
    if (whole.length > 0) return whole;
    const inside = phrases.filter(({ parts: [part = ''] }) => part.length >= SHORTEST.pattern && core.includes(part));
    let rest = core;
    return sortBy(inside, [({ parts: [part = ''] }) => -part.length]).filter(({ parts: [part = ''] }) => {
      const isPart = rest.includes(part);
      rest = rest.replace(part, '\0');
      return isPart;
    });
  };
  return known.get(core) ?? (known.set(core, find()).get(core) as Phrase[]);
}

function isListed({ outline }: SourceFile, token: Token): boolean {
  return (
    outline?.lists.some(({ items }) => items.some(({ start, end }) => start === token.start && end === token.end)) ??
    true
  );
}

/** What is left of a text, whether it is written as a string, a glob or a pattern. */
function coreOf(text: string): string {
  return text
    .replace(/[\\"']/g, '')
    .replace(/^[~*^]+|[*$]+$/g, '')
    .trim();
}

/** A token or name in the code that holds a text, or that a pattern matches: the last that has run, or else the first. */
export function spotOfText({ files }: SourceModel, wanted: string | RegExp, ran: SourceLine[] = []): Spot | undefined {
  const holds = (text: string): boolean => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text));
  const spots = files
    .filter(({ language }) => language !== 'data')
    .flatMap((file) => {
      const names = (file.outline?.mentions ?? []).filter((name) => !file.test.some((span) => contains(span, name)));
      const found = [...file.tokens, ...names].filter((span) => holds(textOf(file.source, span)));
      return sortBy(found, ['start']).map(({ start }) => ({ in: file, offset: start }));
    });
  return maxBy(spots, turnsIn(ran));
}
