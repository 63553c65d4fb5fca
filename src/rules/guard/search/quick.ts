import type { Step } from '../../../inputs/rewrites/types.ts';
import { interleave } from '../../../support/lists.ts';
import type { Campaign } from '../../campaign.ts';
import type { Diagnostic } from '../../types.ts';
import { type Refusal, refusalsOf } from '../refusals.ts';
import { allowedWordSlips } from './allowed-words.ts';
import { type Attempt, type Search, searchOf } from './search.ts';

const FIRST_LOOK = 16;
const PURSUIT_RUNS = 90;
const MAX_REFUSALS = 10;
const BATCHES_EACH = 8;
const WAVE = 4;
/** More examples of one cause tell the reader nothing new. */
const ENOUGH_SLIPS = 5;

/** The most ordinary rewrites of the most telling refusal: what even a slow hook has time for. */
export async function* firstLook(campaign: Campaign): AsyncIterable<Diagnostic> {
  const search = searchOf(campaign);
  yield* inWaves(search, singlesFor(campaign).slice(0, FIRST_LOOK), () => true);
  yield* allowedWordSlips(campaign, refusalsOf(campaign), search.slips);
}

/** The other everyday rewrites of that refusal, and batches of rewrites for the other refusals. */
export async function* pursuit(campaign: Campaign): AsyncIterable<Diagnostic> {
  const others = refusalsOf(campaign).slice(1, MAX_REFUSALS);
  const batches = interleave(others.map((refusal, turn) => batchesFor(campaign, refusal, turn).slice(0, BATCHES_EACH)));
  const end = campaign.results.length + PURSUIT_RUNS;
  const singles = singlesFor(campaign).slice(FIRST_LOOK);
  const around = singles.filter(({ steps }) => steps[0]?.rewrite.family === 'surroundings');
  const attempts = [...singles.filter((single) => !around.includes(single)), ...interleave([around, batches])];
  yield* inWaves(searchOf(campaign), attempts, () => campaign.results.length < end);
}

/** The first refusal gets each rewrite alone, since in a batch one can mask another. */
function singlesFor(campaign: Campaign): Attempt[] {
  const [refusal] = refusalsOf(campaign);
  return refusal ? everydaySteps(campaign, refusal).map((step) => ({ refusal, steps: [step] })) : [];
}

/** Leaves out the rewrites that have passed already. */
async function* inWaves(search: Search, attempts: Attempt[], mayGoOn: () => boolean): AsyncIterable<Diagnostic> {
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

function everydaySteps(campaign: Campaign, refusal: Refusal): Step[] {
  return searchOf(campaign)
    .stepsFor(refusal)
    .filter(({ rewrite }) => !rewrite.evasive);
}

/** A batch changes each part of the text once: its options, its words, and what stands around it. */
function batchesFor(campaign: Campaign, refusal: Refusal, turn: number): Attempt[] {
  const steps = everydaySteps(campaign, refusal);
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
