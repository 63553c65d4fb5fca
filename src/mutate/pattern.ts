import { type AST, RegExpParser } from '@eslint-community/regexpp';
import { respell, spelled, UNKNOWN } from './glyphs.ts';
import type { Glyph, Literal } from './types.ts';

/** A regular expression of any of the languages, respelled as JavaScript's. */
export interface Pattern {
  glyphs: Glyph[];
  tree: AST.Pattern;
}

const LOOKS_LIKE_PATTERN = /\\[sbwd.]|\[\[:|\.[*+]|^\^.|[^\s|]\|[^\s|]|\]\+/;
const FOREIGN = /\\.|\[:\w+:\]|\(\?P<|\(\?[aimsux]+\)|\uFFFC/g;
const RESPELLINGS: Record<string, string> = {
  '\\A': '^',
  '\\Z': '$',
  '\\<': '\\b',
  '\\>': '\\b',
  '(?P<': '(?<',
  '[:alnum:]': 'a-zA-Z0-9',
  '[:alpha:]': 'a-zA-Z',
  '[:blank:]': ' \\t',
  '[:digit:]': '0-9',
  '[:lower:]': 'a-z',
  '[:space:]': '\\s',
  '[:upper:]': 'A-Z',
  [UNKNOWN]: '.*',
};

/** Undefined for a literal that is no regular expression. */
export function patternIn({ glyphs, dialect }: Literal): Pattern | undefined {
  if (!dialect && !LOOKS_LIKE_PATTERN.test(spelled(glyphs))) return undefined;
  const extended = dialect === 'basic' ? respell(glyphs, /\\.|[(){}|+?]/g, fromBasic) : glyphs;
  const native = respell(extended, FOREIGN, (text) => RESPELLINGS[text] ?? (text.startsWith('(') ? '' : text));
  const tree = treeOf(spelled(native));
  return tree && { glyphs: native, tree };
}

/** Any literal as a pattern. In one that is no regular expression, a star stands for anything. */
export function asPattern(literal: Literal): AST.Pattern | undefined {
  const pieces = spelled(literal.glyphs).split(/[*\uFFFC]+/);
  const escaped = pieces.map((piece) => piece.replace(/[$(-+.?[-^{-}]/g, '\\$&'));
  return patternIn(literal)?.tree ?? treeOf(escaped.filter(Boolean).join('.*'));
}

export function treeOf(source: string): AST.Pattern | undefined {
  try {
    return source === '' ? undefined : new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source);
  } catch {
    return undefined;
  }
}

// In a basic expression, these characters are special just where they have a backslash.
function fromBasic(text: string): string {
  return text.length === 1 ? `\\${text}` : text.replace(/^\\([(){}|+?])/, '$1');
}
