import { sortBy } from 'es-toolkit';
import type { SourceFile } from '../../source/model.ts';
import { linesOf } from '../../source/spots.ts';
import { remembered } from '../../support/remember.ts';
import type { Span } from '../../support/text/spans.ts';
import type { ShellCommand } from './shell-records.ts';
import { squeezed } from './shell-records.ts';

// Bash gives a command's text and a line. Where the command stands in the source tells the rest: whether it reads from a
// pipe, and how a test came out whose status the end of its `if` has overwritten.

const LONGEST_HEAD = 400;

interface Statement {
  start: number;
  text: string;
}

const statementsByLine = remembered((file: SourceFile): Map<number, Statement[]> => {
  const lines = new Map<number, Statement[]>();
  const add = (statement: Statement, numbers: number[]): void => {
    for (const line of numbers) lines.set(line, [...(lines.get(line) ?? []), statement]);
  };
  const spans = sortBy(file.outline?.statements ?? [], ['start']);
  const inner: [Statement, number[]][] = [];
  let outer: Span = { start: 0, end: 0 };
  for (const span of spans) {
    // Of a `case` or a `for`, the outline has only the start.
    const end = span.end > span.start ? span.end : span.start + LONGEST_HEAD;
    const statement = { start: span.start, text: squeezed(file.source.slice(span.start, end).replaceAll('\\\n', '')) };
    add(statement, linesOf(file, span.start, span.end));
    if (span.start >= outer.end) outer = span;
    else if (span.end <= outer.end) inner.push([statement, linesAfter(file, outer)]);
  }
  for (const [statement, numbers] of inner) add(statement, numbers);
  return lines;
});

/** Bash counts the lines inside a `$( )` from the last line of the statement that holds it. */
function linesAfter(file: SourceFile, { start, end }: Span): number[] {
  const own = linesOf(file, start, end);
  return own.length > 1 ? own.map((line) => line + own.length - 1) : [];
}

/** The offset at which a command starts. Of two alike on one line, the first after the command before it. */
export function offsetOf(command: ShellCommand, file: SourceFile): number | undefined {
  const start = squeezed(command.text.replace(/ \d?[<>].*/s, ''));
  const candidates = statementsByLine(file).get(file.path ? command.line : 1) ?? [];
  const alike = candidates.filter(({ text }) => text.startsWith(start));
  const { offset: before = -1 } = command.previous ?? {};
  return (alike.find((one) => one.start > before) ?? alike[0])?.start;
}

export function isPiped({ offset }: ShellCommand, { source }: SourceFile): boolean {
  return offset !== undefined && /(?<!\|)\|&?[\s\\]*$/.test(source.slice(Math.max(0, offset - 80), offset));
}

/** Bash tells how the parts of a pipeline have ended only at the next command, and a `$( )` often has none. */
function isInLastPipeline({ next }: ShellCommand, file: SourceFile): boolean {
  return next !== undefined && isPiped(next, file) && (!next.next || isInLastPipeline(next, file));
}

/** A command's exit status, as far as it can be told. */
export function statusOf(command: ShellCommand, file: SourceFile): number | undefined {
  const { offset, status, next, script } = command;
  if (isInLastPipeline(command, file)) return undefined;
  if (offset === undefined || (status !== undefined && status !== 0)) return status;
  const holds = (span: Span, at: number | undefined): boolean => at !== undefined && span.start <= at && at < span.end;
  const after = next?.script === script ? next.offset : undefined;
  const { branches = [], functions = [], statements = [] } = file.outline ?? {};
  const branch = branches.findLast(
    ({ condition }) =>
      holds(condition, offset) &&
      /\b(if|elif)[\s\\]+$/.test(file.source.slice(Math.max(0, condition.start - 20), condition.start)),
  );
  if (branch && !holds(branch.condition, after)) {
    const isNegated = /(^|&&|\|\|)\s*! [^&]*$/.test(file.source.slice(branch.condition.start, offset));
    return Number(holds(branch.taken, after) === isNegated);
  }
  // The caller may be such an `if`.
  const own = functions.findLast((span) => holds(span, offset));
  return own && !statements.some(({ start }) => start > offset && start < own.end) ? undefined : status;
}
