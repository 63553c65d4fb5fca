import type { AST } from '@eslint-community/regexpp';
import { escapeRegExp } from 'es-toolkit';
import { fromAnyDialect, fromBasic } from '../support/patterns/dialect.ts';
import { patternTree } from '../support/patterns/tree.ts';
import { respell, spelled, UNKNOWN } from './mapped-text.ts';
import type { Literal, MappedChar } from './outline.ts';

/** A regular expression of any of the languages, respelled as JavaScript's. */
export interface Pattern {
  chars: MappedChar[];
  tree: AST.Pattern;
}

export const LOOKS_LIKE_PATTERN = /\\[sbwd.]|\[\[:|\.[*+]|^\^.|[^\s|]\|[^\s|]|\]\+/;
/** Each piece that a dialect may spell in its own way. They are translated one by one, so that each keeps its place. */
const TOKEN = /\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\\.|\(\?(?:>|P<|[a-z]+[:)])|[(){}|+?]/g;

/** Undefined for a literal that is no regular expression. */
export function patternIn({ chars, dialect }: Literal): Pattern | undefined {
  if (!dialect && !LOOKS_LIKE_PATTERN.test(spelled(chars))) return undefined;
  const translated = respell(chars, TOKEN, (token) => fromAnyDialect(dialect === 'basic' ? fromBasic(token) : token));
  const native = respell(translated, new RegExp(UNKNOWN, 'g'), () => '.*');
  const tree = patternTree(spelled(native));
  return tree && { chars: native, tree };
}

/** Plain text as a regular expression, in which a star stands for anything. */
export function asPattern({ chars }: Literal): string {
  return spelled(chars).replaceAll(UNKNOWN, '*').split('*').filter(Boolean).map(escapeRegExp).join('.*');
}
