import { withinTime } from '../support/patterns/time-limit.ts';
import type { PatternDiff } from './types.ts';

const MOST_MS = 1000;

/** The items whose text a change makes match, or no longer match. */
export function toldApart<T>({ before, after }: PatternDiff, items: T[], textOf: (item: T) => string): T[] {
  return (
    withinTime(MOST_MS, () => {
      const [was, is] = [before, after].map((sources) => sources.map(compile));
      const matches = (patterns: RegExp[] = [], text: string): boolean =>
        patterns.some((pattern) => pattern.test(text));
      return items.filter((item) => matches(was, textOf(item)) !== matches(is, textOf(item)));
    }) ?? []
  );
}

/** Each item that the original matches, with the text on either side of the match. */
export function around<T>({ before }: PatternDiff, items: T[], textOf: (item: T) => string): [T, string, string][] {
  return (
    withinTime(MOST_MS, () => {
      const patterns = before.map(compile);
      return items.flatMap((item): [T, string, string][] => {
        const text = textOf(item);
        const match = patterns.map((pattern) => pattern.exec(text)).find((found) => found?.[0]);
        return match ? [[item, text.slice(0, match.index), text.slice(match.index + match[0].length)]] : [];
      });
    }) ?? []
  );
}

function compile(source: string): RegExp {
  return new RegExp(source, 'i');
}
