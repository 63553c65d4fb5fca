import type { HereDocBody, Word, WordPart } from 'unbash';
import { glyphsOf, unknownAt } from '../glyphs.ts';
import type { Glyph, Literal } from '../types.ts';

const IN_DOUBLE_QUOTES = /\\[$`"\\]/g;
/** Outside quotes, `\s` is just an s, while `=~` hands the backslash of `\.` on to the pattern. */
const UNQUOTED = /\\[a-zA-Z]/g;

/** A word without its quotes. */
export function wordLiteral(source: string, { pos, end, parts }: Word | HereDocBody): Literal {
  const span = { start: pos, end };
  return {
    ...span,
    glyphs: parts ? parts.flatMap((part) => partGlyphs(source, part)) : glyphsOf(source, span, UNQUOTED),
  };
}

function partGlyphs(source: string, part: WordPart, escapes = UNQUOTED): Glyph[] {
  const span = { start: part.pos, end: part.end };
  switch (part.type) {
    case 'Literal':
      return glyphsOf(source, span, escapes);
    case 'SingleQuoted':
      return glyphsOf(source, { start: part.pos + 1, end: part.end - 1 });
    case 'AnsiCQuoted':
      return glyphsOf(source, { start: part.pos + 2, end: part.end - 1 }, /\\[ntr'"\\]/g);
    case 'DoubleQuoted':
      return part.parts.flatMap((child) => partGlyphs(source, child, IN_DOUBLE_QUOTES));
    default:
      return unknownAt(span);
  }
}
