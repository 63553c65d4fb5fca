import { median } from 'es-toolkit';
import type { Script } from '../discover/types.ts';
import type { CheckOptions } from '../engine/options.ts';
import { findScope } from '../engine/scope/scope.ts';
import { QUICK_SEED, withSession } from '../engine/session.ts';
import { hasPassed } from '../exec/selftest/run.ts';
import type { Execution } from '../sandbox/types.ts';
import type { StoredFinding } from '../store/stored-finding.ts';
import { UserError } from '../support/user-error.ts';
import { chooseCases } from './choose.ts';
import { expectationOf } from './finding.ts';
import { type Job, prepareJob } from './job.ts';
import type { Expectation } from './types.ts';
import { assertPasses, assertSameVerdicts, passing } from './verify.ts';

export interface Pinned {
  script: Script;
  /** The script with its test. In the sandbox it has given the script's verdicts, and has passed but for `failing`. */
  source: string;
  added: Expectation[];
  /** Cases that the script's test has no place or time for, or that hold only in some states of the project. */
  leftOut: Expectation[];
  /** The finding's case, where it fails until the hook is mended. */
  failing?: Expectation;
}

/** Works out a test, or more cases, for the one script that `options` select. It writes nothing. */
export async function pin(options: CheckOptions, finding?: StoredFinding): Promise<Pinned> {
  const scope = findScope(options);
  return withSession(scope, { seed: QUICK_SEED, ...options }, async (session) => {
    const job = await prepareJob(session, scope.chosen, finding);
    const pinned = finding ? await withFinding(job, finding) : await withTodaysCases(job);
    await assertSameVerdicts(job, pinned.source);
    return pinned;
  });
}

async function withTodaysCases(job: Job, without?: Expectation): Promise<Pinned> {
  const { bed, target } = job;
  const clean = await assertPasses(job, []);
  const chosen = await chooseCases(job, clean, without);
  const fitting = chosen.filter(target.takes).slice(0, roomFor(job, clean));
  const decisionsFirst = fitting.toSorted((a, b) => Number(a.want === 'pass') - Number(b.want === 'pass'));
  const added = await passing(job, decisionsFirst);
  if (target.kind === 'new' && added.every(({ want }) => want === 'pass')) {
    const why = 'what it refuses depends on the branch or on its wiring, so the test could not fail';
    throw new UserError(`${bed.script.file} cannot be given a test: ${why}.`);
  }
  await assertPasses(job, added);
  const leftOut = chosen.filter((expectation) => !added.includes(expectation));
  return { script: bed.script, source: target.sourceWith(added), added, leftOut };
}

/** How many more cases keep the test within half of its time limit. */
function roomFor({ campaigns, timeoutMs }: Job, clean: Execution): number {
  const times = campaigns.flatMap(({ results }) =>
    results.filter(({ fired }) => fired).map(({ execution }) => execution.ms),
  );
  return Math.max(0, Math.floor((timeoutMs / 2 - clean.ms) / (median(times) || 1)));
}

/** A hook that has a test gets just this case, so that several findings can be added before it is mended. */
async function withFinding(job: Job, finding: StoredFinding): Promise<Pinned> {
  const { bed, target, timeoutMs } = job;
  const { holds, ...expectation } = await expectationOf(finding, job.campaigns);
  const before = target.kind === 'new' ? await withTodaysCases(job, expectation) : undefined;
  const pinned = before ?? { script: bed.script, source: target.sourceWith([]), added: [], leftOut: [] };
  const added = [...pinned.added, expectation];
  const source = target.sourceWith(added);
  if (source === pinned.source && target.takes(expectation)) return pinned;

  const passes = async (text: string): Promise<boolean> => hasPassed(await bed.selftest(text, timeoutMs));
  const isAsMeant = (await passes(source)) === (holds && (await passes(pinned.source)));
  if (!target.takes(expectation) || !isAsMeant) return { ...pinned, leftOut: [...pinned.leftOut, expectation] };
  return { ...pinned, source, added, failing: holds ? undefined : expectation };
}
