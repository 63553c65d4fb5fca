import { isDeepStrictEqual } from 'node:util';
import type { Trial } from '../engine/types.ts';
import { distinct } from '../generate/lists.ts';
import { mutationsOf } from '../mutate/mutations.ts';
import { poolOf } from '../mutate/pool.ts';
import { survivorsOf } from '../mutate/survivors.ts';
import { findWitnesses } from '../mutate/witness.ts';
import type { Execution } from '../sandbox/types.ts';
import { canBeCase, wantOf } from './cases.ts';
import { withFewInputs } from './cover.ts';
import type { Job } from './job.ts';
import type { Expectation } from './types.ts';

/** What the hook does today, on few inputs that show all mutants that its test misses. `without` is known to be wrong. */
export async function chooseCases(job: Job, clean: Execution, without?: Expectation): Promise<Expectation[]> {
  const { bed, outline, labs, target } = job;
  const { language, source } = bed.script;
  const fits = (trial: Trial): boolean =>
    canBeCase(trial) && !isDeepStrictEqual(trial.input.fields, without?.input.fields);
  const search = { bed, fits };
  const mutations = mutationsOf(language, source, outline);
  const open = target.kind === 'new' ? mutations : await survivorsOf(bed, mutations, clean);
  const witnesses = await withFewInputs(search, await findWitnesses(search, labs, open));
  const shown = witnesses.map(({ original }) => expected(original));

  // A new test has a case for each kind of answer, even if no mutant calls for it.
  const examples = target.kind === 'new' ? labs.flatMap((lab) => poolOf(lab, fits).examples) : [];
  const lacking = examples.map(expected).filter(({ want }) => !shown.some((other) => other.want === want));
  const cases = distinct([...shown, ...distinct(lacking, ({ want }) => want)]);
  return cases.toSorted((a, b) => Number(a.want === 'pass') - Number(b.want === 'pass'));
}

function expected({ input, verdict }: Trial): Expectation {
  return { input, want: wantOf(verdict) };
}
