import { distinct, groupBy, interleave } from '../../support/lists.ts';
import { complete } from '../complete.ts';
import type { Corpus } from '../corpus/load.ts';
import type { Subject } from '../types.ts';
import type { Clue } from './clues.ts';
import { rankByLikeness } from './likeness.ts';

/** What a hook's source gives away. */
export interface Hints {
  clues: Clue[];
  /** Texts that may have to occur together. */
  phrases: string[][];
}

/** The subjects of one kind that a hook is likeliest to react to, from the corpus and from its own words. */
export function likelySubjects(
  kind: Subject['kind'],
  { clues, phrases }: Hints,
  corpus: Corpus,
  count: number,
): Subject[] {
  const entries = entriesOf(corpus).filter((subject) => subject.kind === kind);
  const known = entries.map(({ text }) => text);
  const composed = (texts: string[][]): Subject[] =>
    interleave(texts.slice(0, count).map((parts) => complete(kind, parts, known)));
  // A real entry that holds the text makes a better seed than one that is put together.
  const isNew = (parts: string[]): boolean => !known.some((text) => parts.every((part) => text.includes(part.trim())));
  const tiers = tiersOf(clues, count);
  const likely = interleave([
    rankByLikeness(entries, clues, count),
    tiers.flatMap((tier) => composed(tier.filter(isNew))),
    composed(phrases.filter(isNew)),
  ]);
  // Further down come the bare texts, for hooks that compare exactly, and the classics, for sources that hide much.
  const bare = composed(tiers.flat().filter((parts) => !isNew(parts)));
  const few = Math.ceil(count / 6);
  const later = interleave([likely.slice(few), interleave([bare.slice(0, few), entries.slice(0, few)])]);
  return distinct([...likely.slice(0, few), ...later, ...entries]).slice(0, count);
}

/** The best-known action of each pack comes first. */
function entriesOf({ dangerous, ordinary }: Corpus): Subject[] {
  const actions = interleave(groupBy(dangerous, ({ pack }) => pack));
  return [...actions.map(({ subject }) => subject), ...ordinary];
}

/** A lone word is often one of the hook's own terms, such as a level, and a lone option lacks its program. */
function tiersOf(clues: Clue[], count: number): string[][][] {
  const scored = interleave(
    clues.map(({ samples, weight }) =>
      samples.map((text) => ({ text, score: weight - (/^(?:\w*|\W*|-[\w=-]+)$/.test(text) ? 1.5 : 0) })),
    ),
  );
  const scores = distinct(scored.map(({ score }) => score)).sort((one, other) => other - one);
  return scores.map((tier) =>
    scored
      .filter(({ score }) => score === tier)
      .slice(0, count * 2)
      .map(({ text }) => [text]),
  );
}
