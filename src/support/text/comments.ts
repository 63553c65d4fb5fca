import { anyOf } from '../patterns/any-of.ts';

// A line that starts with a star or a slash may also be a pattern of a shell's `case`, as in `*rm*)` or `/*)`.
const COMMENT_LINE = /^[ \t]*(?:#|\/\/|--[ \t]|\/\*+(?=\s|$)|\*(?=[ \t]+[^)|]|\/?\r?$)).*/gm;

/** Python's comments and strings. Read in order, a quote inside one of them opens nothing. */
export const PYTHON_TEXT = anyOf([
  /^[ \t]*#.*|#.*/,
  /("""|''')[\s\S]*?(?:(?<!\\)\1|$(?![\s\S]))/,
  /"(?:\\[\s\S]|[^"\\\n])*"?|'(?:\\[\s\S]|[^'\\\n])*'?/,
]);
const LONG_QUOTE = /"""|'''/;
const LINE_START = /(?:^\uFEFF?|\n)[ \t]*[rRuU]?$/;
const AWAITS_VALUE = /(?:[(,=[{+%\\]|["']:)\s*[rRuU]?$/;
const LOOK_BACK = 120;

/** The source, in any language, with its comment lines and docstrings left empty. Line numbers stay. */
export function withoutComments(source: string): string {
  // Docstrings go first: the line that closes one may look like a comment.
  return (LONG_QUOTE.test(source) ? withoutDocstrings(source) : source).replace(COMMENT_LINE, '');
}

function withoutDocstrings(source: string): string {
  return source.replace(PYTHON_TEXT, (token: string, quote: string | undefined, offset: number) =>
    quote && standsAlone(source, offset) ? token.replace(/.+/g, '') : token,
  );
}

/** Whether the string that opens at this offset is a statement of its own, as a docstring is. */
export function standsAlone(source: string, offset: number): boolean {
  const start = Math.max(0, offset - LOOK_BACK);
  if (!LINE_START.test(source.slice(start, offset))) return false;
  const linesBefore = source.slice(source.lastIndexOf('\n', start) + 1, offset);
  return !AWAITS_VALUE.test(linesBefore.replace(/(?<!\S)#.*/g, ''));
}
