import type { RunResult } from '../exec/types.ts';
import { toldApart } from '../mutate/pattern-diff.ts';
import { agree, subjectText } from '../mutate/pool.ts';
import { firstWitness, type Search, type Witness } from '../mutate/witness.ts';

const MOST_TRIES = 4;

/** The same mutants, shown by fewer inputs: each takes an input that an earlier one needs, if that will do. */
export async function withFewInputs(search: Search, witnesses: Witness[]): Promise<Witness[]> {
  const settled: Witness[] = [];
  const chosen = new Set<RunResult>();
  for (const own of witnesses) {
    const likely = chosen.has(own.original) ? [] : likelyToShow(own, [...chosen]).slice(0, MOST_TRIES);
    const inputs = likely.map(({ input }) => input);
    const witness = (await firstWitness(search, own.campaign, own.mutation, inputs)) ?? own;
    chosen.add(witness.original);
    settled.push(witness);
  }
  return settled;
}

function likelyToShow({ mutation: { contrast }, original }: Witness, chosen: RunResult[]): RunResult[] {
  const alike = chosen.filter((result) => agree(result, original));
  if (contrast) return toldApart(contrast, alike, subjectText);
  const hasSameReason = ({ verdict }: RunResult): number => Number(verdict.reason === original.verdict.reason);
  return alike.toSorted((a, b) => hasSameReason(b) - hasSameReason(a));
}
