import { isDeepStrictEqual } from 'node:util';
import type { RunResult } from '../exec/types.ts';
import { mutationsOf } from '../mutate/mutations.ts';
import { poolOf } from '../mutate/pool.ts';
import { survivorsOf } from '../mutate/survivors.ts';
import { findWitnesses } from '../mutate/witness.ts';
import type { Execution } from '../sandbox/types.ts';
import { distinct } from '../support/lists.ts';
import { canBeCase, caseOf, wantOf } from './cases.ts';
import { withFewInputs } from './cover.ts';
import type { Job } from './job.ts';
import type { Expectation } from './types.ts';

/** What the hook does today, on few inputs that show all mutants that its test misses. The most valuable come first. */
export async function chooseCases(job: Job, clean: Execution, without?: Expectation): Promise<Expectation[]> {
  const { bed, outline, campaigns, target } = job;
  const { language, source } = bed.script;
  // The input of a finding gets an answer that is known to be wrong.
  const fits = (result: RunResult): boolean =>
    canBeCase(result) && !isDeepStrictEqual(result.input.fields, without?.input.fields);
  const search = { bed, fits };
  const mutations = mutationsOf(language, source, outline);
  const open = target.kind === 'new' ? mutations : await survivorsOf(bed, mutations, clean);
  const witnesses = await withFewInputs(search, await findWitnesses(search, campaigns, open));
  const shown = witnesses.map(({ original }) => original);
  const worth = (result: RunResult): number => shown.filter((other) => other === result).length;
  const best = [...new Set(shown)].toSorted((a, b) => worth(b) - worth(a)).map(expected);

  // A new test has a case for each kind of answer, even if no mutant calls for it.
  const examples = target.kind === 'new' ? campaigns.flatMap((campaign) => poolOf(campaign, fits).examples) : [];
  const firstOfEachKind = distinct([...best, ...examples.map(expected)], ({ want }) => want);
  return distinct([...firstOfEachKind, ...best], (expectation) => JSON.stringify(caseOf(expectation)));
}

function expected({ input, verdict }: RunResult): Expectation {
  return { input, want: wantOf(verdict) };
}
