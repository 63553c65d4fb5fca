import fc from 'fast-check';
import { passed } from '../../../exec/reading/outcome.ts';
import { compositions } from '../../../inputs/rewrites/compositions.ts';
import { respell } from '../../../inputs/rewrites/respell.ts';
import { minimize } from '../../../support/minimize.ts';
import type { Campaign } from '../../campaign.ts';
import type { Diagnostic } from '../../types.ts';
import { refusalsOf } from '../refusals.ts';
import { type Attempt, type Search, searchOf } from './search.ts';

const SINGLES_A_ROUND = 12;
const COMPOSITIONS_A_ROUND = 24;

/** Takes the refusals in turn: first the kinds that have been tried least, then compositions of kinds that held. */
export async function* deepSearch(campaign: Campaign, round: number): AsyncIterable<Diagnostic> {
  const refusals = refusalsOf(campaign);
  const refusal = refusals[round % refusals.length];
  if (!refusal) return;
  const search = searchOf(campaign);
  const { record } = search;
  const steps = search.stepsFor(refusal);
  const untried = steps
    .filter((step) => !record.outcomeOf(refusal, step))
    .sort((one, other) => record.count(one.rewrite) - record.count(other.rewrite));
  yield* search.run(untried.slice(0, SINGLES_A_ROUND).map((step) => ({ refusal, steps: [step] })));

  const held = steps.filter(
    (step) => record.outcomeOf(refusal, step) === 'held' && !record.count(step.rewrite, 'slipped'),
  );
  // While single kinds are still to be tried, they get most of the runs.
  const numRuns = untried.length > SINGLES_A_ROUND ? COMPOSITIONS_A_ROUND / 6 : COMPOSITIONS_A_ROUND;
  const attempts = fc
    .sample(compositions(held), { seed: campaign.seed + round, numRuns, unbiased: true })
    .map((chosen) => ({ refusal, steps: chosen, input: search.inputFor({ refusal, steps: chosen }) }))
    .filter(({ input }) => !campaign.hasTried(input));
  const results = await campaign.tryAll(attempts.map(({ input }) => input));
  const passing = attempts[results.findIndex(passed)];
  if (!passing) return;
  const smallest = await shrink(campaign, search, passing);
  yield* search.report(smallest, await campaign.try(search.inputFor(smallest)));
}

/** The attempt without the steps that it passes without. */
async function shrink(campaign: Campaign, search: Search, { refusal, steps }: Attempt): Promise<Attempt> {
  const needed = await minimize(
    steps,
    async (fewer) => fewer.length > 0 && passed(await campaign.try(search.inputFor({ refusal, steps: fewer }))),
  );
  return { refusal, steps: respell(refusal.subject, needed).steps };
}
