import type { HereDocBody, Word, WordPart } from 'unbash';
import { charsOf, unknownAt } from '../mapped-text.ts';
import type { Literal, MappedChar } from '../outline.ts';

const IN_DOUBLE_QUOTES = /\\[$`"\\]/g;
/** Outside quotes, `\s` is just an s, while `=~` hands the backslash of `\.` on to the pattern. */
const UNQUOTED = /\\[a-zA-Z]/g;

/** A word without its quotes. */
export function wordLiteral(source: string, { pos, end, parts }: Word | HereDocBody): Literal {
  const span = { start: pos, end };
  return {
    ...span,
    chars: parts ? parts.flatMap((part) => partChars(source, part)) : charsOf(source, span, UNQUOTED),
  };
}

function partChars(source: string, part: WordPart, escapes = UNQUOTED): MappedChar[] {
  const span = { start: part.pos, end: part.end };
  switch (part.type) {
    case 'Literal':
      return charsOf(source, span, escapes);
    case 'SingleQuoted':
      return charsOf(source, { start: part.pos + 1, end: part.end - 1 });
    case 'AnsiCQuoted':
      return charsOf(source, { start: part.pos + 2, end: part.end - 1 }, /\\[ntr'"\\]/g);
    case 'DoubleQuoted':
      return part.parts.flatMap((child) => partChars(source, child, IN_DOUBLE_QUOTES));
    default:
      return unknownAt(span);
  }
}
