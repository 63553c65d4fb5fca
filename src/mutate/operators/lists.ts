import type { List, Literal, Outline } from '../../source/outline.ts';
import { asPattern, patternIn } from '../../source/pattern.ts';
import { samplesOf } from '../../support/patterns/samples.ts';
import type { Edit, Span } from '../../support/text/spans.ts';
import { contains, excerpt, textOf, withSeparator } from '../../support/text/spans.ts';
import type { Mutation } from '../types.ts';

/** Longer than this, a string is a message and not something to look for. */
const LONGEST_NEEDLE = 60;
const MOST_NEEDLES = 3;
/** The end of `a || ""` is no alternative that anything could match. */
const FALLBACK = /^(""|''|\{\}|\[\])$/;
/** Nothing, anything, or a word of `[ a = b ]`. */
const NO_NEEDLE = /^(|\.\*|=+|!=|\\\])$/;

/** Drops one member of a list, one pattern of a `case`, or one operand of a condition. */
export function listMutations(source: string, { lists, literals }: Outline): Mutation[] {
  return lists
    .filter(({ items }) => items.length > 1)
    .flatMap((list) => {
      const inList = literals.filter((literal) => list.items.some((item) => contains(item, literal)));
      const needles = list.items.map((item) => needlesOf(inList.filter((literal) => contains(item, literal))));
      const all = needles.flat();
      return list.items.flatMap((item, index) => {
        if (FALLBACK.test(textOf(source, item))) return [];
        const own = needles[index] ?? [];
        const samples = (): string[] => own.flatMap(samplesOf);
        const patternDiff = list.conjunction
          ? { before: own, after: [''], samples: () => ['x', ...samples()] }
          : { before: all, after: all.filter((raw) => !own.includes(raw)), samples };
        return {
          ...without(source, list, item),
          change: `dropping ${excerpt(source, item)}`,
          patternDiff: own.length > 0 ? patternDiff : undefined,
        };
      });
    });
}

function without(source: string, { items, afterLast }: List, item: Span): Edit {
  const [first, second] = items;
  if (!afterLast || !first || !second || items.length > 2) return { ...withSeparator(items, item), text: '' };
  return { start: first.start, end: second.end, text: textOf(source, item === first ? second : first) + afterLast };
}

/** What an item looks for, as regular expressions. */
function needlesOf(literals: Literal[]): string[] {
  const patterns = literals.flatMap((literal) => patternIn(literal)?.tree.raw ?? []);
  const texts = literals.filter(({ chars }) => chars.length <= LONGEST_NEEDLE).map(asPattern);
  return (patterns.length > 0 ? patterns : texts).filter((needle) => !NO_NEEDLE.test(needle)).slice(0, MOST_NEEDLES);
}
