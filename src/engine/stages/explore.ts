import fc from 'fast-check';
import { inputArbitrary } from '../../inputs/arbitraries.ts';
import type { Diagnostic, Rule } from '../../rules/types.ts';
import { asFarAsPossible, untilSpent } from '../lab/budget.ts';
import type { HookLab } from '../lab/lab.ts';

const RANDOM_INPUTS_A_ROUND = 16;
const ROUNDS_BETWEEN_SCENES = 4;
/** A hook with few possible inputs is done when this many rounds have brought no new one. */
const MOST_IDLE_ROUNDS = 20;

/** The deep search: rounds of random inputs and of each rule's own, until the time or the runs are up. */
export async function* explore(campaign: HookLab, rules: Rule[]): AsyncIterable<[Rule, Diagnostic]> {
  const tools = campaign.tools.length > 0 ? campaign.tools : [undefined];
  const arbitrary = fc.oneof(...tools.map((tool) => inputArbitrary(campaign.event, tool, campaign.corpus)));
  const readsTranscript = campaign.sources.some((source) => source.includes('transcript'));
  for (let round = 0, idle = 0; idle < MOST_IDLE_ROUNDS && campaign.runsLeft() > 0; round++) {
    const before = campaign.tally.runs;
    for (const rule of rules) {
      for await (const diagnostic of untilSpent(rule.explore?.(campaign, round))) yield [rule, diagnostic];
    }
    const sample = fc.sample(arbitrary, { seed: campaign.seed + round + 1, numRuns: RANDOM_INPUTS_A_ROUND });
    // A change of scene costs more than a warm run, and a long transcript far more.
    const scene = round % ROUNDS_BETWEEN_SCENES === 0 ? sample[0]?.scene : undefined;
    const inputs = sample.map((input) => ({
      ...input,
      scene,
      transcript: readsTranscript ? input.transcript : undefined,
    }));
    await asFarAsPossible(() => campaign.tryAll(inputs.filter((input) => !campaign.hasTried(input))));
    idle = campaign.tally.runs === before ? idle + 1 : 0;
  }
}
