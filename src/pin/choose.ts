import { isDeepStrictEqual } from 'node:util';
import { minBy } from 'es-toolkit';
import { distance } from 'fastest-levenshtein';
import type { RunResult } from '../exec/types.ts';
import type { Input } from '../inputs/types.ts';
import { changeBetween } from '../mutate/behaviour.ts';
import { findDifferences } from '../mutate/differences.ts';
import { mutantsOf } from '../mutate/mutations.ts';
import { hasVerdict, poolOf } from '../mutate/pool.ts';
import { survivorsOf } from '../mutate/survivors.ts';
import type { Execution } from '../sandbox/types.ts';
import type { Campaign } from '../search/campaign.ts';
import { distinct, groupBy } from '../support/lists.ts';
import { canBeCase, checksBetween, checksOf, expectationFor } from './expectations.ts';
import type { Job } from './job.ts';
import type { Check, Expectation } from './types.ts';

interface Choice {
  campaign: Campaign;
  input: Input;
  checks: Check[];
}

/**
 * What the hook does today. A new test gets a case for each decision and a near miss beside it. Any test gets a case for
 * each mutant that it would still pass. `wrong` is an input whose answer is known to be wrong.
 */
export async function chooseCases(job: Job, clean: Execution, wrong?: Input): Promise<Expectation[]> {
  const { runner, outline, campaigns, target } = job;
  const fits = (result: RunResult): boolean =>
    campaigns.every((campaign) => canBeCase(result, campaign)) &&
    !isDeepStrictEqual(result.input.fields, wrong?.fields);
  const choices: Choice[] = [];
  for (const campaign of target.kind === 'new' ? campaigns : [])
    choices.push(...(await forDecisions(job, campaign, fits)));

  const mutants = mutantsOf(runner.script, outline, campaigns);
  const open = target.kind === 'new' ? mutants : await survivorsOf(runner, mutants, clean);
  const preferred = await Promise.all(choices.map(({ campaign, input }) => campaign.try(input, { trace: true })));
  for (const difference of await findDifferences(runner, campaigns, open, { fits, preferred })) {
    const { campaign, original, changed } = difference;
    choices.push({ campaign, input: original.input, checks: checksBetween(campaign, original, changed, difference) });
  }

  const byInput = groupBy(choices, ({ input }) =>
    JSON.stringify([input.fields, input.scene, input.transcript, input.before]),
  );
  return runner.each(byInput, async (same) => {
    const { campaign, input } = same[0] as Choice;
    return {
      ...(await expectationFor(runner, campaign, input)),
      checks: distinct(same.flatMap(({ checks }) => checks)),
    };
  });
}

async function forDecisions(
  { runner }: Job,
  campaign: Campaign,
  fits: (result: RunResult) => boolean,
): Promise<Choice[]> {
  const { decisions, paths, everyday } = poolOf(campaign, fits);
  const pairs = await runner.each(decisions, async (reached): Promise<Choice[]> => {
    const run = await runner.original(campaign, reached.input);
    if (!fits(run)) return [];
    const choice = { campaign, input: run.input, checks: checksOf(campaign, run) };
    const miss = nearMiss(reached, [...paths, ...everyday]);
    const missed = miss && (await runner.original(campaign, miss.input));
    const change = missed && fits(missed) && changeBetween([missed], [run]);
    if (!change) return [choice];
    return [choice, { campaign, input: missed.input, checks: checksBetween(campaign, missed, run, change) }];
  });
  return pairs.flat();
}

/** The input most like a decision's own on which the hook does less. */
export function nearMiss(reached: RunResult, results: RunResult[]): RunResult | undefined {
  const textOf = ({ input: { fields, scene, before } }: RunResult): string =>
    JSON.stringify([fields, scene, before?.length]);
  const doesLess = (other: RunResult): boolean =>
    !hasVerdict(other) && (hasVerdict(reached) || other.decision?.kind !== reached.decision?.kind);
  const own = textOf(reached);
  return minBy(results.filter(doesLess), (other) => distance(own, textOf(other)));
}
