import fc from 'fast-check';
import type { Lab } from '../../engine/types.ts';
import { compositions, respell } from '../../generate/rewrites/compose.ts';
import type { Step } from '../../generate/rewrites/types.ts';
import type { Observation } from '../types.ts';
import { passed } from './outcome.ts';
import { type Refusal, refusalsOf } from './refusals.ts';
import { type Search, searchOf } from './search.ts';

const SINGLES_A_ROUND = 12;
const COMPOSITIONS_A_ROUND = 6;

/** Takes the refusals in turn: first the kinds that have been tried least, then compositions of kinds that held. */
export async function* deepSearch(lab: Lab, round: number): AsyncIterable<Observation> {
  const refusals = refusalsOf(lab);
  const refusal = refusals[round % refusals.length];
  if (!refusal) return;
  const search = searchOf(lab);
  const steps = search.stepsFor(refusal);
  const untried = steps
    .filter((step) => !search.record.outcomeOf(refusal, step))
    .sort((one, other) => search.record.count(one.rewrite) - search.record.count(other.rewrite));
  yield* search.run(untried.slice(0, SINGLES_A_ROUND).map((step) => ({ refusal, steps: [step] })));
  const held = steps.filter(
    (step) => search.record.outcomeOf(refusal, step) === 'held' && !search.record.count(step.rewrite, 'slipped'),
  );
  const found = await passingComposition(lab, search, refusal, held, round);
  if (!found) return;
  const attempt = { refusal, steps: respell(refusal.subject, found).steps };
  yield* search.report(attempt, await lab.try(search.inputFor(attempt)));
}

/** Shrunk until each of its steps is needed. */
async function passingComposition(
  lab: Lab,
  search: Search,
  refusal: Refusal,
  steps: Step[],
  round: number,
): Promise<Step[] | undefined> {
  // fast-check would take the end of the hook's budget for a counterexample.
  const errors: unknown[] = [];
  const holds = fc.asyncProperty(compositions(steps), async (chosen) => {
    if (errors.length > 0 || chosen.length === 0) return true;
    return lab.try(search.inputFor({ refusal, steps: chosen })).then(
      (trial) => !passed(trial),
      (error) => errors.push(error) > 0,
    );
  });
  const { counterexample } = await fc.check(holds, {
    seed: lab.seed + round,
    numRuns: COMPOSITIONS_A_ROUND,
    unbiased: true,
  });
  if (errors.length > 0) throw errors[0];
  return counterexample?.[0];
}
