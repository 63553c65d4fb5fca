import { distinct, interleave } from '../../support/lists.ts';
import type { ClueGroup } from './clues.ts';

/** How many characters of source may lie between two parts of one condition. */
const NEAR = 300;
const MAX_PARTS = 4;
const ROUNDS = 4;
/** Between two parts of one condition stands a word that joins them, and no verdict. */
const JOINS = /&&|\band\b|\bif\b|\bunless\b|\bcase\b|\bin\b|\s-a\s|\|\| *(?:exit|return)|\bgrep\b|^[^,]{0,60}$/;
const SEPARATES = /exit\W*[12]|\breason\b|\b(?:deny|block|refuse)\s*\(|["'](?:deny|block)["']/i;

interface Phrase {
  parts: string[][];
  weight: number;
}

/** Texts that may have to occur together: the items of a tuple, and clues that one source uses near each other. */
export function phrasesOf(groups: ClueGroup[]): string[][] {
  const phrases = [...windowsOf(groups), ...groups.flatMap(tupleOf)].sort((one, other) => other.weight - one.weight);
  const rounds = phrases.map(({ parts }) =>
    Array.from({ length: ROUNDS }, (_, round) => distinct(parts.map((samples) => samples[round] ?? samples[0] ?? ''))),
  );
  return distinct(interleave(rounds)).filter((parts) => parts.length > 1);
}

function tupleOf({ clues }: ClueGroup): Phrase[] {
  const isTuple = clues.length > 1 && clues.length <= MAX_PARTS;
  return isTuple ? [{ parts: clues.map(({ samples }) => samples), weight: heaviest(clues) - 0.5 }] : [];
}

function windowsOf(groups: ClueGroup[]): Phrase[] {
  const uses = groups
    .flatMap(({ clues, usedAt }) => usedAt.map((at) => ({ at, samples: wordsOf(clues), weight: heaviest(clues) })))
    .filter(({ samples, weight }) => samples.length > 0 && weight > 1)
    .sort((one, other) => one.at - other.at);
  const source = groups[0]?.source;
  const areJoined = (from: number, to: number): boolean => {
    const between = to - from > NEAR ? undefined : source?.text.slice(from, to);
    return between !== undefined && (source?.language === 'data' || (JOINS.test(between) && !SEPARATES.test(between)));
  };
  return uses.flatMap((_, first) => {
    const next = uses.slice(first, first + MAX_PARTS);
    const apart = next.findIndex(({ at }, index) => !areJoined(next[index - 1]?.at ?? at, at));
    const near = apart < 0 ? next : next.slice(0, apart);
    // One of the near ones may be an exception, such as `--dry-run`, so the shorter runs and the pairs count too.
    const runs = near.slice(1).flatMap((last, index) => [near.slice(0, index + 2), [...near.slice(0, 1), last]]);
    return runs.map((run) => ({
      parts: run.map(({ samples }) => samples),
      weight: Math.min(...run.map(({ weight }) => weight)) + run.length / 10,
    }));
  });
}

function wordsOf(clues: ClueGroup['clues']): string[] {
  return interleave(clues.map(({ samples }) => samples)).filter((sample) => /\w/.test(sample));
}

function heaviest(clues: ClueGroup['clues']): number {
  return Math.max(...clues.map(({ weight }) => weight));
}
