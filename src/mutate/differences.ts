import { chunk } from 'es-toolkit';
import { isAnswered } from '../exec/reading/outcome.ts';
import type { RunResult } from '../exec/types.ts';
import type { Input } from '../inputs/types.ts';
import { isRejectedCall } from '../protocol/tools.ts';
import type { Campaign } from '../search/campaign.ts';
import { distinct } from '../support/lists.ts';
import { type Change, changeBetween } from './behaviour.ts';
import { candidatesFor, nearestFirst } from './candidates.ts';
import { overlayOf } from './mutations.ts';
import { toldApart } from './pattern-diff.ts';
import { poolOf, subjectText } from './pool.ts';
import type { Runner } from './runner.ts';
import type { Mutant } from './types.ts';

/** A batch sees the inputs of the batches before it. Its size is fixed, so the number of jobs changes nothing. */
const BATCH = 4;
const MOST_REUSED = 3;

/** An input on which a mutant behaves otherwise than the original. */
export interface Difference extends Change {
  mutant: Mutant;
  campaign: Campaign;
  original: RunResult;
  changed: RunResult;
}

export interface DifferenceOptions {
  /** Which of the original's runs may serve. */
  fits?: (result: RunResult) => boolean;
  /** Runs whose inputs are tried first, so that few inputs show many mutants. */
  preferred?: RunResult[];
}

/** One for each mutant that has one, in their order. There is a campaign for each way in which the script is wired. */
export async function findDifferences(
  runner: Runner,
  campaigns: Campaign[],
  mutants: Mutant[],
  { fits = () => true, preferred = [] }: DifferenceOptions = {},
): Promise<Difference[]> {
  const found = new Map<Mutant, Difference>();
  for (const campaign of campaigns) {
    const pool = poolOf(campaign, fits);
    const used = [...preferred];
    const open = mutants.filter((mutant) => !found.has(mutant));
    for (const batch of chunk(open, BATCH)) {
      const differences = await runner.each(batch, (mutant) => {
        const inputs = [...reusable(used, mutant, campaign), ...candidatesFor(mutant, pool, campaign)];
        return firstDifference(runner, campaign, mutant, distinct(inputs), fits);
      });
      for (const difference of differences.filter((one) => one !== undefined)) {
        found.set(difference.mutant, difference);
        // Its trace tells which other mutants it may show.
        const traced = await campaign.try(difference.original.input, { trace: true });
        if (!used.includes(traced)) used.push(traced);
      }
    }
  }
  return mutants.flatMap((mutant) => found.get(mutant) ?? []);
}

function reusable(used: RunResult[], mutant: Mutant, campaign: Campaign): Input[] {
  const likely = mutant.patternDiff ? toldApart(mutant.patternDiff, used, subjectText) : used;
  return nearestFirst(likely, mutant, campaign)
    .slice(0, MOST_REUSED)
    .map(({ input }) => input);
}

async function firstDifference(
  runner: Runner,
  campaign: Campaign,
  mutant: Mutant,
  inputs: Input[],
  fits: (result: RunResult) => boolean,
): Promise<Difference | undefined> {
  const files = overlayOf(mutant);
  for (const input of inputs.filter(({ fields }) => !isRejectedCall(fields))) {
    const original = await runner.original(campaign, input);
    if (!isAnswered(original) || !fits(original)) continue;
    const changed = await runner.send(campaign, input, files);
    // A mutant that hangs would cost its whole time limit again on every input.
    if (!isAnswered(changed)) break;
    if (!changeBetween([original], [changed])) continue;
    const again = await Promise.all([runner.original(campaign, input, 1), runner.send(campaign, input, files)]);
    const change = changeBetween([original, again[0]], [changed, again[1]]);
    if (change) return { ...change, mutant, campaign, original, changed };
  }
  return undefined;
}
