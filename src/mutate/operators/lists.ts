import type { AST } from '@eslint-community/regexpp';
import { asPattern, patternIn } from '../pattern.ts';
import { samplesOf } from '../samples.ts';
import { contains, excerpt, textOf, withSeparator } from '../spans.ts';
import type { Edit, List, Literal, Mutation, Outline, Span } from '../types.ts';

/** Longer than this, a string is a message and not something to look for. */
const LONGEST_NEEDLE = 60;
const MOST_NEEDLES = 3;

/** Drops one member of a list, one pattern of a `case`, or one operand of a condition. */
export function listMutations(source: string, { lists, literals }: Outline): Mutation[] {
  return lists
    .filter(({ items }) => items.length > 1)
    .flatMap((list) => {
      const inList = literals.filter((literal) => list.items.some((item) => contains(item, literal)));
      const needles = list.items.map((item) => needlesOf(inList.filter((literal) => contains(item, literal))));
      const sources = (trees: AST.Pattern[]): string[] => trees.map(({ raw }) => raw);
      const all = sources(needles.flat());
      return list.items.map((item, index) => {
        const own = needles[index] ?? [];
        const samples = (): string[] => own.flatMap((tree) => samplesOf(tree));
        const contrast = list.conjunction
          ? { before: sources(own), after: [''], samples: () => ['x', ...samples()] }
          : { before: all, after: all.filter((raw) => !sources(own).includes(raw)), samples };
        return {
          ...without(source, list, item),
          change: `dropping ${excerpt(source, item)}`,
          contrast: own.length > 0 ? contrast : undefined,
        };
      });
    });
}

function without(source: string, { items, afterLast }: List, item: Span): Edit {
  const [first, second] = items;
  if (!afterLast || !first || !second || items.length > 2) return { ...withSeparator(items, item), text: '' };
  return { start: first.start, end: second.end, text: textOf(source, item === first ? second : first) + afterLast };
}

function needlesOf(literals: Literal[]): AST.Pattern[] {
  const patterns = literals.flatMap((literal) => patternIn(literal)?.tree ?? []);
  const short = literals.filter(({ glyphs }) => glyphs.length <= LONGEST_NEEDLE);
  const needles = patterns.length > 0 ? patterns : short.flatMap((literal) => asPattern(literal) ?? []);
  return needles.filter(({ raw }) => !/^(\.\*|=+|!=|\\\])$/.test(raw)).slice(0, MOST_NEEDLES);
}
