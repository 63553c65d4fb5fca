import { isAnswered } from '../exec/reading/outcome.ts';
import type { RunResult } from '../exec/types.ts';
import type { Input } from '../inputs/types.ts';
import { isRejectedCall } from '../protocol/tools.ts';
import { type Campaign, unlessExhausted } from '../search/campaign.ts';
import { applyEdits } from '../support/text/spans.ts';
import { agree, poolOf } from './pool.ts';
import { suspectsFor } from './suspects.ts';
import type { Testbed } from './testbed.ts';
import type { Mutation } from './types.ts';

/** An input on which a mutant and the original get different verdicts. */
export interface Witness {
  mutation: Mutation;
  campaign: Campaign;
  original: RunResult;
  mutant: RunResult;
}

export interface Search {
  bed: Testbed;
  /** Which of the original's results may serve. */
  fits?: (result: RunResult) => boolean;
}

/** A witness for each mutation that has one, in their order. The campaigns are those of the ways in which the script is wired. */
export async function findWitnesses(search: Search, campaigns: Campaign[], mutations: Mutation[]): Promise<Witness[]> {
  const { bed, fits } = search;
  const found = new Map<Mutation, Witness | undefined>();
  // Aimed searches go first, since the inputs that they make up reach branches that the others need.
  const rounds = [mutations.filter(({ contrast }) => contrast), mutations.filter(({ contrast }) => !contrast)];
  for (const campaign of campaigns) {
    for (const round of rounds) {
      const pool = poolOf(campaign, fits);
      const open = round.filter((mutation) => !found.get(mutation));
      await bed.each(open, async (mutation) => {
        const suspects = suspectsFor(mutation, bed.script.source, pool, campaign.tools);
        found.set(mutation, await firstWitness(search, campaign, mutation, suspects));
      });
    }
  }
  return mutations.flatMap((mutation) => found.get(mutation) ?? []);
}

export async function firstWitness(
  { bed, fits }: Search,
  campaign: Campaign,
  mutation: Mutation,
  inputs: Input[],
): Promise<Witness | undefined> {
  const source = applyEdits(bed.script.source, [mutation]);
  for (const input of inputs.filter(({ fields }) => !isRejectedCall(fields))) {
    const original = await campaign.try(input).catch(unlessExhausted);
    if (!original) break;
    if (!isAnswered(original) || fits?.(original) === false) continue;
    const mutant = await bed.retry(campaign, source, original);
    // A mutant that hangs would cost its whole time limit again on every input.
    if (!isAnswered(mutant)) break;
    if (agree(mutant, original)) continue;
    // A hook may waver, or notice that its own file has changed. Then the difference is not the mutation's.
    const [control, again] = await Promise.all([
      bed.retry(campaign, bed.control, original),
      bed.retry(campaign, source, original),
    ]);
    if (agree(control, original) && agree(again, mutant)) return { mutation, campaign, original, mutant };
  }
  return undefined;
}
