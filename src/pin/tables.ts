import { maxBy } from 'es-toolkit';
import { spelled, UNKNOWN } from '../source/mapped-text.ts';
import type { Outline, Row } from '../source/outline.ts';
import { groupBy } from '../support/lists.ts';
import { withLineEndsOf } from '../support/text/line-ends.ts';
import type { Edit, Span } from '../support/text/spans.ts';
import { applyEdits, contains, lineStart, textOf } from '../support/text/spans.ts';

/** One case of a test that someone else wrote, such as `t 2 'rm -rf /'` or `("rm -rf /", "deny")`. */
export interface Entry {
  row: Row;
  /** The cell with what is sent to the hook, and its value. */
  cell: Span;
  subject: string;
  /** The other cells, which say what is expected. */
  rest: string;
}

/** The cases of a test's largest table whose rows hold one string to send, and beside it only single words. */
export function entriesOf(source: string, { rows, literals, definitions }: Outline, test: Span[]): Entry[] {
  const values = new Map(literals.map(({ start, chars }) => [start, spelled(chars)]));
  const isOwn = ({ table }: Row): boolean => table.startsWith('@') || definitions.some(({ name }) => name === table);
  const inTest = rows.filter((row) => row.cells.length > 1 && isOwn(row) && test.some((span) => contains(span, row)));
  const tables = groupBy(inTest, ({ table, cells }) => `${table} ${cells.length}`);
  const readings = tables.flatMap((table) =>
    (table[0]?.cells ?? []).map((_, column) => table.flatMap((row) => entryOf(row, column) ?? [])),
  );
  const variety = (entries: Entry[]): number => [...new Set(entries.map(({ subject }) => subject))].join('').length;
  return maxBy(readings, variety) ?? [];

  function entryOf(row: Row, column: number): Entry | undefined {
    const cell = row.cells[column] as Span;
    const subject = values.get(cell.start);
    const others = row.cells.filter((other) => other !== cell).map((other) => textOf(source, other));
    const isPlain = subject !== undefined && !subject.includes(UNKNOWN) && !others.some((text) => /\s/.test(text));
    return isPlain && startsLine(source, row) ? { row, cell, subject, rest: others.join(' ') } : undefined;
  }
}

/** A copy of an entry with another string in it, in front of that entry. */
export function copyOf(source: string, { row, cell }: Entry, literal: string): Edit {
  const start = lineStart(source, row.start);
  const edit = { start: cell.start - start, end: cell.end - start, text: literal };
  const copy = applyEdits(source.slice(start, row.end), [edit]);
  return { start, end: start, text: withLineEndsOf(source, `${copy}${row.separator}\n`) };
}

function startsLine(source: string, { start }: Span): boolean {
  return source.slice(lineStart(source, start), start).trim() === '';
}
