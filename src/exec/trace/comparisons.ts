import { escapeRegExp, memoize } from 'es-toolkit';
import type { SourceModel } from '../../source/model.ts';
import type { SourceLine } from '../../source/spots.ts';
import { fromAnyDialect, fromGlob } from '../../support/patterns/dialect.ts';
import type { Comparison } from './types.ts';

// Each way of testing a text, as a pattern and a subject. A tracer sees two operands; the one that the hook's source
// holds is the pattern.

export type Test = Omit<Comparison, keyof SourceLine>;

const PATTERNS = {
  regex: memoize(fromAnyDialect),
  glob: (text: string): string => `^${fromGlob(text)}$`,
  prefix: (text: string): string => `^${escapeRegExp(text)}`,
  suffix: (text: string): string => `${escapeRegExp(text)}$`,
  contains: escapeRegExp,
};

export function textTest(
  kind: keyof typeof PATTERNS,
  subject: string,
  written: string,
  result: boolean,
  model: SourceModel,
): Test {
  // As in `letter in "abc"`.
  const isReversed = kind === 'contains' && model.hasToken(subject) && !model.hasToken(written);
  return isReversed
    ? { ...equality(written, subject, model), result }
    : { pattern: PATTERNS[kind](written), written, subject, result };
}

export function equality(one: string, other: string, model: SourceModel): Test {
  const isReversed = other === '' || (one !== '' && model.hasToken(one) && !model.hasToken(other));
  const [subject, written] = isReversed ? [other, one] : [one, other];
  return { pattern: `^${escapeRegExp(written)}$`, written, subject, result: subject === written };
}

/** A test for each word that is looked for: `verb in VERBS`, `"-f" in words`, or `words & VERBS`. */
export function membership(items: string[], members: string[], model: SourceModel): Test[] {
  const share = (texts: string[]): number =>
    texts.filter((text) => text !== '' && model.hasToken(text)).length / (texts.length || 1);
  const [found, wanted] = share(items) > share(members) ? [members, items] : [items, members];
  const subject = found.join(' ');
  return wanted.filter(Boolean).map((written) => {
    const word = escapeRegExp(written);
    const pattern = found === items && items.length === 1 ? `^${word}$` : `(?<![\\w.-])${word}(?![\\w.-])`;
    return { pattern, written, subject, result: found.includes(written) };
  });
}
