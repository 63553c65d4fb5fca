import { maxBy, sumBy } from 'es-toolkit';
import { fromAnyDialect } from '../../support/patterns/dialect.ts';
import { withinTime } from '../../support/patterns/time-limit.ts';
import type { Subject } from '../types.ts';
import type { Clue } from './clues.ts';

const MAX_CLUES = 400;
const PATTERN_LIMIT_MS = 250;
const MAX_EXPLOSIONS = 4;
/** A clue that matches a larger share of the corpus tells nothing. */
const TOO_COMMON = 0.2;

/**
 * The subjects that the clues match, the likeliest first. A clue counts for more the rarer it is, and for less each
 * time a subject is chosen for it, so that the first few subjects reach many branches.
 */
export function rankByLikeness(subjects: Subject[], clues: Clue[], count: number): Subject[] {
  const matches = matchesOf(clues.slice(0, MAX_CLUES), subjects);
  const worth = matches.map(
    (found, clue) => (clues[clue]?.weight ?? 0) ** 2 * Math.log(subjects.length / found.length),
  );
  const cluesOf = new Map<number, number[]>();
  for (const [clue, found] of matches.entries()) {
    if (found.length > subjects.length * TOO_COMMON) continue;
    for (const index of found) cluesOf.set(index, [...(cluesOf.get(index) ?? []), clue]);
  }
  const chosen: Subject[] = [];
  while (chosen.length < count && cluesOf.size > 0) {
    const open = [...cluesOf.keys()].sort((one, other) => one - other);
    const index = maxBy(open, (one) => sumBy(cluesOf.get(one) ?? [], (clue) => worth[clue] ?? 0)) ?? 0;
    for (const clue of cluesOf.get(index) ?? []) worth[clue] = (worth[clue] ?? 0) / 3;
    cluesOf.delete(index);
    chosen.push(...subjects.slice(index, index + 1));
  }
  return chosen;
}

function matchesOf(clues: Clue[], subjects: Subject[]): number[][] {
  let explosions = 0;
  return clues.map(({ pattern }) => {
    const regex = explosions < MAX_EXPLOSIONS && compile(pattern);
    if (!regex) return [];
    const search = (): number[] => subjects.flatMap(({ text }, index) => (regex.test(text) ? index : []));
    // A time limit costs a thread, and only a pattern that repeats something can take long.
    const found = /[*+{]/.test(pattern) ? withinTime(PATTERN_LIMIT_MS, search) : search();
    if (!found) explosions++;
    return found ?? [];
  });
}

function compile(pattern: string): RegExp | undefined {
  try {
    return new RegExp(/^\w{1,4}$/.test(pattern) ? `\\b${pattern}\\b` : fromAnyDialect(pattern), 'i');
  } catch {
    return undefined;
  }
}
