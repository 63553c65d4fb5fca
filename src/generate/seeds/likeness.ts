import { createContext, Script } from 'node:vm';
import { fromAnyDialect } from '../../support/patterns/dialect.ts';
import type { Subject } from '../types.ts';
import type { Clue } from './clues.ts';

const MAX_CLUES = 400;
const PATTERN_LIMIT_MS = 250;
const MAX_EXPLOSIONS = 4;
/** A clue that matches a larger share of the corpus tells nothing. */
const TOO_COMMON = 0.2;

const search = new Script('texts.flatMap((text, index) => (regex.test(text) ? [index] : []))');
const context = createContext();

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
    const scores = [...cluesOf].map(([index, own]) => ({ index, score: sum(own.map((clue) => worth[clue] ?? 0)) }));
    const { index } = scores.sort((one, other) => other.score - one.score || one.index - other.index)[0] ?? {
      index: 0,
    };
    for (const clue of cluesOf.get(index) ?? []) worth[clue] = (worth[clue] ?? 0) / 3;
    cluesOf.delete(index);
    chosen.push(...subjects.slice(index, index + 1));
  }
  return chosen;
}

/** A hook's own pattern can take for ever, so each runs under a time limit. */
function matchesOf(clues: Clue[], subjects: Subject[]): number[][] {
  context.texts = subjects.map(({ text }) => text);
  let explosions = 0;
  return clues.map(({ pattern }) => {
    if (explosions >= MAX_EXPLOSIONS) return [];
    try {
      const isWord = /^\w{1,4}$/.test(pattern);
      context.regex = new RegExp(isWord ? `\\b${pattern}\\b` : fromAnyDialect(pattern), 'i');
      return search.runInContext(context, /[*+{]/.test(pattern) ? { timeout: PATTERN_LIMIT_MS } : {});
    } catch (error) {
      if (!(error instanceof SyntaxError)) explosions += 1;
      return [];
    }
  });
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
