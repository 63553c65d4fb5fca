import type { Span } from '../support/text/spans.ts';
import type { MappedChar } from './outline.ts';

/** Stands for what only running the script would tell: an expansion, an interpolation, a glob's star. */
export const UNKNOWN = '\uFFFC';

const CONTROLS: Record<string, string> = { '\\n': '\n', '\\t': '\t', '\\r': '\r' };

/** The characters that a piece of source stands for. `escapes` is global, and matches the pairs that lose their backslash. */
export function charsOf(source: string, { start, end }: Span, escapes?: RegExp): MappedChar[] {
  const letters = source.slice(start, end).split('');
  const chars = letters.map((char, index) => ({ char, start: start + index, end: start + index + 1 }));
  return escapes ? respell(chars, escapes, (pair) => CONTROLS[pair] ?? pair.slice(1)) : chars;
}

export function unknownAt({ start, end }: Span): MappedChar[] {
  return [{ char: UNKNOWN, start, end }];
}

export function spelled(chars: MappedChar[]): string {
  return chars.map(({ char }) => char).join('');
}

/** Like `String.replace`, where each new character keeps the place of the text that it replaces. */
export function respell(chars: MappedChar[], pattern: RegExp, replace: (match: string) => string): MappedChar[] {
  const pieces: MappedChar[][] = [];
  let done = 0;
  for (const { 0: match, index } of spelled(chars).matchAll(pattern)) {
    const place = placeOf(chars, { start: index, end: index + match.length });
    const letters = replace(match).split('');
    pieces.push(
      chars.slice(done, index),
      letters.map((char) => ({ char, ...place })),
    );
    done = index + match.length;
  }
  return [...pieces, chars.slice(done)].flat();
}

/** Where in the source a span of the chars, which is not empty, is spelled. */
export function placeOf(chars: MappedChar[], { start, end }: Span): Span {
  return { start: (chars[start] as MappedChar).start, end: (chars[end - 1] as MappedChar).end };
}
