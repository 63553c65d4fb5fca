import { type Edit, lineStart, type Span, textOf, withSeparator } from '../support/text/spans.ts';

/** The white space that the line at an offset begins with. */
export function indentAt(source: string, offset: number): string {
  return /^[ \t]*/.exec(source.slice(lineStart(source, offset), offset))?.[0] ?? '';
}

export function startsLine(source: string, offset: number): boolean {
  return source.slice(lineStart(source, offset), offset).trim() === '';
}

/** Where the next line starts. */
export function lineEnd(source: string, offset: number): number {
  return source.indexOf('\n', offset) + 1 || source.length;
}

export function withSpaceBefore(source: string, { start, end }: Span): Span {
  return { start: source.slice(0, start).replace(/[ \t]+$/, '').length, end };
}

/** One step of the file's indentation. */
export function indentStep(source: string, usual = '  '): string {
  return /[:{[]\r?\n([ \t]+)\S/.exec(source)?.[1] ?? usual;
}

/** What parts a member of a list or an object from one that is put beside it. */
export function separatorAt(source: string, { start }: Span): string {
  return startsLine(source, start) ? `,\n${indentAt(source, start)}` : ', ';
}

export function insertion(offset: number, text: string): Edit {
  return { start: offset, end: offset, text };
}

export function replacement({ start, end }: Span, text: string): Edit {
  return { start, end, text };
}

export function removal(members: Span[], member: Span): Edit {
  return replacement(withSeparator(members, member), '');
}

/** Whole lines in front of the line of a statement, indented as it is. */
export function linesBefore(source: string, { start }: Span, lines: string[]): Edit {
  const indent = indentAt(source, start);
  // A byte order mark must stay first.
  const offset = Math.max(lineStart(source, start), Number(source.startsWith('\uFEFF')));
  return insertion(offset, lines.map((line) => `${indent}${line}\n`).join(''));
}

export function linesAfter(source: string, statement: Span, lines: string[]): Edit {
  const end = lineEnd(source, statement.end);
  const { text } = linesBefore(source, statement, lines);
  return insertion(end, source[end - 1] === '\n' ? text : `\n${text}`);
}

/** Puts members between brackets, a step further in if they have lines of their own. `text` takes the place of theirs. */
export function nested(
  source: string,
  members: Span,
  opening: string,
  closing: string,
  text = textOf(source, members),
): Edit {
  if (!startsLine(source, members.start)) return replacement(members, `${opening} ${text} ${closing}`);
  const [indent, step] = [indentAt(source, members.start), indentStep(source)];
  const inner = text.replace(/\n(?=.)/g, `\n${step}`);
  return replacement(members, `${opening}\n${indent}${step}${inner}\n${indent}${closing}`);
}

/** A statement with members between brackets: a line each if it starts its own, and else all on one. */
export function spreadOver(source: string, statement: Span, opening: string, members: string[], closing: string): Edit {
  if (!startsLine(source, statement.start)) return replacement(statement, opening + members.join(', ') + closing);
  const indent = indentAt(source, statement.start);
  const lines = members.map((member) => `${indent}${indentStep(source)}${member},\n`);
  return replacement(statement, `${opening}\n${lines.join('')}${indent}${closing}`);
}
