import { median } from 'es-toolkit';
import type { Script } from '../discover/types.ts';
import type { CheckOptions } from '../engine/options.ts';
import { findScope } from '../engine/scope/scope.ts';
import { QUICK_SEED, withSession } from '../engine/session.ts';
import { hasPassed } from '../exec/selftest/run.ts';
import type { Input } from '../inputs/types.ts';
import type { Execution } from '../sandbox/types.ts';
import type { StoredFinding } from '../store/stored-finding.ts';
import { UserError } from '../support/user-error.ts';
import { chooseCases } from './choose.ts';
import { expectationOf } from './finding.ts';
import { type Job, prepareJob } from './job.ts';
import type { Row } from './target.ts';
import type { Expectation } from './types.ts';
import { assertPasses, assertSameBehaviour, passingRows } from './verify.ts';

const MOST_SHOWN = 3;

export interface Pinned {
  script: Script;
  /** The script with its test. In the sandbox it has behaved as the script does, and has passed but for `failing`. */
  source: string;
  added: Row[];
  /** Cases that the script's test has no place or time for, or that do not hold when a test sets them up. */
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
    await assertSameBehaviour(job, pinned.source);
    return pinned;
  });
}

async function withTodaysCases(job: Job, wrong?: Input): Promise<Pinned> {
  const {
    runner: { script },
    target,
  } = job;
  const clean = await assertPasses(job, []);
  const chosen = await chooseCases(job, clean, wrong);
  const fitting = chosen.filter((one) => job.rowsFor(one).length > 0).slice(0, roomFor(job, clean));
  const added = await passingRows(job, fitting);
  if (target.kind === 'new' && !added.some(showsAction)) throw await whyNoTest(job, fitting);
  const leftOut = chosen.filter((one) => !added.some(({ expectation }) => expectation === one));
  return { script, source: target.sourceWith(added), added, leftOut };
}

async function whyNoTest({ runner, target, rowsFor, timeoutMs }: Job, expectations: Expectation[]): Promise<UserError> {
  const { path, file } = runner.script;
  const tried = expectations.flatMap((one) => rowsFor(one).slice(0, 1)).filter(showsAction);
  const { stdout } = await runner.selftest({ [path]: target.sourceWith(tried.slice(0, MOST_SHOWN)) }, timeoutMs);
  const why = 'what it does under its wiring does not show when a test starts it, so the test could not fail';
  return new UserError([`${file} cannot be given a test: ${why}.`, ...(stdout.match(/^FAIL.*/gm) ?? [])].join('\n'));
}

/** A hook that does nothing would fail it. */
function showsAction({ testCase: { want, scene } }: Row): boolean {
  return want !== 'pass' || (scene?.checks.some((check) => !check.startsWith('! ')) ?? false);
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
  const { runner, target, timeoutMs } = job;
  const { script } = runner;
  const { holds, ...expectation } = await expectationOf(finding, job);
  const before = target.kind === 'new' ? await withTodaysCases(job, expectation.input) : undefined;
  const pinned = before ?? { script, source: target.sourceWith([]), added: [], leftOut: [] };
  const [row] = job.rowsFor(expectation);
  const without = { ...pinned, leftOut: [...pinned.leftOut, expectation] };
  if (!row) return without;
  const added = [...pinned.added, row];
  const source = target.sourceWith(added);
  if (source === pinned.source) return pinned;

  const passes = async (text: string): Promise<boolean> =>
    hasPassed(await runner.selftest({ [script.path]: text }, timeoutMs));
  const isAsMeant = (await passes(source)) === (holds && (await passes(pinned.source)));
  return isAsMeant ? { ...pinned, source, added, failing: holds ? undefined : expectation } : without;
}
