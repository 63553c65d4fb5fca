import { type AST, RegExpParser } from '@eslint-community/regexpp';

const MAX_LENGTH = 10_000;

/** A regular expression of JavaScript, parsed. Undefined if it is empty, very long or not valid. */
export function patternTree(source: string): AST.Pattern | undefined {
  if (source === '' || source.length > MAX_LENGTH) return undefined;
  try {
    return new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source);
  } catch {
    return undefined;
  }
}
