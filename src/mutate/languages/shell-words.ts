import type { HereDocBody, Word, WordPart } from 'unbash';
import { glyphsOf, unknownAt } from '../glyphs.ts';
import type { Glyph, Literal } from '../types.ts';

const IN_DOUBLE_QUOTES = /\\[$`"\\]/g;

/** A word without its quotes. A backslash outside them stays, since `=~` hands it on to the pattern. */
export function wordLiteral(source: string, { pos, end, parts }: Word | HereDocBody): Literal {
  const span = { start: pos, end };
  return { ...span, glyphs: parts ? parts.flatMap((part) => partGlyphs(source, part)) : glyphsOf(source, span) };
}

function partGlyphs(source: string, part: WordPart, escapes?: RegExp): Glyph[] {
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
