import { matches, matchOf } from '../support/patterns/match.ts';
import type { PatternDiff } from './types.ts';

/** The items whose text a change makes match, or no longer match. */
export function toldApart<T>({ before, after }: PatternDiff, items: T[], textOf: (item: T) => string): T[] {
  const matchesAny = (patterns: string[], item: T): boolean => patterns.some((one) => matches(one, textOf(item), 'i'));
  return items.filter((item) => matchesAny(before, item) !== matchesAny(after, item));
}

/** Each item that the original matches, with the text on either side of the match. */
export function around<T>({ before }: PatternDiff, items: T[], textOf: (item: T) => string): [T, string, string][] {
  return items.flatMap((item): [T, string, string][] => {
    const text = textOf(item);
    const match = before.map((pattern) => matchOf(pattern, text, 'i')).find((found) => found?.[0]);
    return match ? [[item, text.slice(0, match.index), text.slice(match.index + match[0].length)]] : [];
  });
}
