import type { Span } from '../support/text/spans.ts';
import type { Glyph } from './types.ts';

/** Stands for what only running the script would tell: an expansion, an interpolation, a glob's star. */
export const UNKNOWN = '\uFFFC';

const CONTROLS: Record<string, string> = { '\\n': '\n', '\\t': '\t', '\\r': '\r' };

/** The characters that a piece of source stands for. `escapes` is global, and matches the pairs that lose their backslash. */
export function glyphsOf(source: string, { start, end }: Span, escapes?: RegExp): Glyph[] {
  const chars = source.slice(start, end).split('');
  const glyphs = chars.map((char, index) => ({ char, start: start + index, end: start + index + 1 }));
  return escapes ? respell(glyphs, escapes, (pair) => CONTROLS[pair] ?? pair.slice(1)) : glyphs;
}

export function unknownAt({ start, end }: Span): Glyph[] {
  return [{ char: UNKNOWN, start, end }];
}

export function spelled(glyphs: Glyph[]): string {
  return glyphs.map(({ char }) => char).join('');
}

/** Like `String.replace`, where each new character keeps the place of the text that it replaces. */
export function respell(glyphs: Glyph[], pattern: RegExp, replace: (match: string) => string): Glyph[] {
  const pieces: Glyph[][] = [];
  let done = 0;
  for (const { 0: match, index } of spelled(glyphs).matchAll(pattern)) {
    const place = placeOf(glyphs, { start: index, end: index + match.length });
    const chars = replace(match).split('');
    pieces.push(
      glyphs.slice(done, index),
      chars.map((char) => ({ char, ...place })),
    );
    done = index + match.length;
  }
  return [...pieces, glyphs.slice(done)].flat();
}

/** Where in the source a span of the glyphs, which is not empty, is spelled. */
export function placeOf(glyphs: Glyph[], { start, end }: Span): Span {
  return { start: (glyphs[start] as Glyph).start, end: (glyphs[end - 1] as Glyph).end };
}
