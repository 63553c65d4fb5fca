import { withoutEnd } from './shorten.ts';

/** A half-open range of offsets in a source. */
export interface Span {
  start: number;
  end: number;
}

/** Puts `text` in place of the span. */
export interface Edit extends Span {
  text: string;
}

const EXCERPT_LENGTH = 70;

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function textOf(source: string, { start, end }: Span): string {
  return source.slice(start, end);
}

/** The edits must not overlap. Insertions at one offset keep their order. */
export function applyEdits(source: string, edits: Edit[]): string {
  return edits
    .toSorted((a, b) => a.start - b.start)
    .reduceRight((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), source);
}

/** The span of one of several items, with the separator on one side of it. */
export function withSeparator(items: Span[], item: Span): Span {
  const index = items.indexOf(item);
  const next = items[index + 1];
  return next ? { start: item.start, end: next.start } : { start: items[index - 1]?.end ?? item.start, end: item.end };
}

export function lineStart(source: string, offset: number): number {
  return offset === 0 ? 0 : source.lastIndexOf('\n', offset - 1) + 1;
}

/** The text on one short line, in backticks. */
export function excerpt(source: string, span: Span): string {
  const line = textOf(source, span).replace(/\s+/g, ' ').trim();
  return `\`${withoutEnd(line, EXCERPT_LENGTH)}\``;
}

/** What is left of a span when the cuts, which are in order, are taken out. */
export function between({ start, end }: Span, cuts: Span[]): Span[] {
  return [start, ...cuts.map((cut) => cut.end)].map((from, index) => ({ start: from, end: cuts[index]?.start ?? end }));
}

export function trimmed(source: string, span: Span): Span {
  const text = textOf(source, span);
  return { start: span.end - text.trimStart().length, end: span.start + text.trimEnd().length };
}
