import { toldApart } from '../mutate/contrast.ts';
import { agree, subjectText } from '../mutate/pool.ts';
import { firstWitness, type Search, type Witness } from '../mutate/witness.ts';
import type { Trial } from '../trial/types.ts';

const MOST_TRIES = 4;

/** The same mutants, shown by fewer inputs: each takes an input that an earlier one needs, if that will do. */
export async function withFewInputs(search: Search, witnesses: Witness[]): Promise<Witness[]> {
  const settled: Witness[] = [];
  const chosen = new Set<Trial>();
  for (const own of witnesses) {
    const likely = chosen.has(own.original) ? [] : likelyToShow(own, [...chosen]).slice(0, MOST_TRIES);
    const inputs = likely.map(({ input }) => input);
    const witness = (await firstWitness(search, own.lab, own.mutation, inputs)) ?? own;
    chosen.add(witness.original);
    settled.push(witness);
  }
  return settled;
}

function likelyToShow({ mutation: { contrast }, original }: Witness, chosen: Trial[]): Trial[] {
  const alike = chosen.filter((trial) => agree(trial, original));
  if (contrast) return toldApart(contrast, alike, subjectText);
  const hasSameReason = ({ verdict }: Trial): number => Number(verdict.reason === original.verdict.reason);
  return alike.toSorted((a, b) => hasSameReason(b) - hasSameReason(a));
}
