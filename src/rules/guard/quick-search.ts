import type { Lab } from '../../engine/types.ts';
import { interleave } from '../../generate/lists.ts';
import { stepsFor } from '../../generate/rewrites/compose.ts';
import type { Step } from '../../generate/rewrites/types.ts';
import type { Observation } from '../types.ts';
import { allowedWordSlips } from './allowed-words.ts';
import { type Refusal, refusalsOf } from './refusals.ts';
import { type Attempt, type Search, searchOf } from './search.ts';

const MAX_RUNS = 100;
/** What the other guard rules need. */
const RESERVED_RUNS = 40;
const MAX_REFUSALS = 10;
const BATCHES_EACH = 8;
const WAVE = 4;
/** More examples of one cause tell the reader nothing new. */
const ENOUGH_SLIPS = 5;
const FIRST_LOOK = 12;

/**
 * The most telling refusal gets each everyday rewrite alone, since one rewrite can mask another.
 * The others get them in batches, and only those that have not slipped yet.
 */
export async function* quickSearch(lab: Lab): AsyncIterable<Observation> {
  const [first, ...others] = refusalsOf(lab).slice(0, MAX_REFUSALS);
  if (!first) return;
  const search = searchOf(lab);
  const reserved = lab.depth === 'deep' ? 0 : Math.min(RESERVED_RUNS, lab.runsLeft() / 2);
  const lastTrial = lab.trials.length + MAX_RUNS;
  const mayGoOn = (): boolean => lab.trials.length < lastTrial && lab.runsLeft() > reserved;
  const singles = everydaySteps(first).map((step) => ({ refusal: first, steps: [step] }));
  const batches = interleave(others.map((refusal, turn) => batchesFor(refusal, turn).slice(0, BATCHES_EACH)));
  yield* inWaves(search, singles.slice(0, FIRST_LOOK), mayGoOn);
  yield* allowedWordSlips(lab, [first, ...others], search.slips);
  yield* inWaves(search, interleave([singles.slice(FIRST_LOOK), batches]), mayGoOn);
}

async function* inWaves(search: Search, attempts: Attempt[], mayGoOn: () => boolean): AsyncIterable<Observation> {
  const isOpen = (refusal: Refusal, { rewrite }: Step): boolean =>
    search.slips.count(refusal, rewrite) < ENOUGH_SLIPS &&
    search.record.count(rewrite, 'slipped') + search.record.count(rewrite, 'excused') === 0;
  for (let pending = attempts; pending.length > 0 && mayGoOn(); pending = pending.slice(WAVE)) {
    pending = pending
      .map(({ refusal, steps }) => ({ refusal, steps: steps.filter((step) => isOpen(refusal, step)) }))
      .filter(({ steps }) => steps.length > 0);
    yield* search.run(pending.slice(0, WAVE));
  }
}

function everydaySteps({ subject }: Refusal): Step[] {
  return stepsFor(subject).filter(({ rewrite }) => !rewrite.evasive);
}

/** A batch changes each part of the text once: its options, its words, and what stands around it. */
function batchesFor(refusal: Refusal, turn: number): Attempt[] {
  const steps = everydaySteps(refusal);
  if (refusal.subject.kind !== 'command') return steps.map((step) => ({ refusal, steps: [step] }));
  const [options = [], words = [], surroundings = []] = ['options', 'words', 'surroundings'].map((family) =>
    steps.filter(({ rewrite }) => rewrite.family === family),
  );
  // Each refusal starts elsewhere in the list, so that together they cover it.
  const turned = [...surroundings.slice(0, 2), ...surroundings.slice(2 + turn * 2)];
  return Array.from({ length: Math.max(options.length, words.length) }, (_, index) => ({
    refusal,
    steps: [options, words, turned].flatMap((list) => list.slice(index, index + 1)),
  }));
}
