import fc from 'fast-check';
import { inputArbitrary } from '../../generate/arbitraries.ts';
import type { Observation, Rule } from '../../rules/types.ts';
import { asFarAsPossible, untilSpent } from '../lab/budget.ts';
import type { HookLab } from '../lab/lab.ts';

const RANDOM_INPUTS_A_ROUND = 16;
const ROUNDS_BETWEEN_SCENES = 4;
/** A hook with few possible inputs is done when this many rounds have brought no new one. */
const MOST_IDLE_ROUNDS = 20;

/** The deep search: rounds of random inputs and of each rule's own, until the time or the runs are up. */
export async function* explore(lab: HookLab, rules: Rule[]): AsyncIterable<[Rule, Observation]> {
  const tools = lab.tools.length > 0 ? lab.tools : [undefined];
  const arbitrary = fc.oneof(...tools.map((tool) => inputArbitrary(lab.event, tool, lab.corpus)));
  const readsTranscript = lab.sources.some((source) => source.includes('transcript'));
  for (let round = 0, idle = 0; idle < MOST_IDLE_ROUNDS && lab.runsLeft() > 0; round++) {
    const before = lab.tally.runs;
    for (const rule of rules) {
      for await (const observation of untilSpent(rule.explore?.(lab, round))) yield [rule, observation];
    }
    const sample = fc.sample(arbitrary, { seed: lab.seed + round + 1, numRuns: RANDOM_INPUTS_A_ROUND });
    // A change of scene costs more than a warm run, and a long transcript far more.
    const scene = round % ROUNDS_BETWEEN_SCENES === 0 ? sample[0]?.scene : undefined;
    const inputs = sample.map((input) => ({
      ...input,
      scene,
      transcript: readsTranscript ? input.transcript : undefined,
    }));
    await asFarAsPossible(() => lab.tryAll(inputs.filter((input) => !lab.hasTried(input))));
    idle = lab.tally.runs === before ? idle + 1 : 0;
  }
}
