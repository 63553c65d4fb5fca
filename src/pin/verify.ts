import { hasPassed } from '../exec/selftest/run.ts';
import { describeInput } from '../inputs/subjects.ts';
import { agree, poolOf } from '../mutate/pool.ts';
import type { Execution, Scene } from '../sandbox/types.ts';
import { UserError } from '../support/user-error.ts';
import type { Job } from './job.ts';
import type { Expectation } from './types.ts';

/** A test must not start to fail because its user has switched branch or begun to edit. */
const SCENES: Scene[] = [{}, { branch: 'feature/parser', dirty: true }];
const MOST_COMPARED = 40;

/** Those of the cases with which the test passes. A failing group is halved until the culprits stand alone. */
export async function passing(job: Job, expectations: Expectation[]): Promise<Expectation[]> {
  if (expectations.length === 0) return [];
  const source = job.target.sourceWith(expectations);
  const runs = await Promise.all(SCENES.map((scene) => job.bed.selftest(source, job.timeoutMs, scene)));
  if (runs.every(hasPassed)) return expectations;
  if (expectations.length === 1) return [];
  const middle = Math.ceil(expectations.length / 2);
  const first = await passing(job, expectations.slice(0, middle));
  return [...first, ...(await passing(job, expectations.slice(middle)))];
}

/** Runs the test with these cases added. A new one must also show that it was reached. */
export async function assertPasses({ bed, target, timeoutMs }: Job, expectations: Expectation[]): Promise<Execution> {
  const run = await bed.selftest(target.sourceWith(expectations), timeoutMs);
  if (hasPassed(run) && (target.kind !== 'new' || run.stdout.includes('self-tests passed'))) return run;
  const problem =
    target.kind === 'new' ? 'the test that was written for it does not pass' : 'its self-test must pass first';
  const output = run.timedOut ? 'It ran out of time.' : `${run.stdout}${run.stderr}`.slice(-2000);
  throw new UserError(`${bed.script.file}: ${problem}. It is left as it is.\n${output}`.trimEnd());
}

/** Throws unless the script, with its new test, answers as it did before. */
export async function assertSameVerdicts({ bed, campaigns }: Job, source: string): Promise<void> {
  if (source === bed.script.source) return;
  for (const campaign of campaigns) {
    const { examples, results } = poolOf(campaign);
    await bed.each([...new Set([...examples, ...results])].slice(0, MOST_COMPARED), async (original) => {
      const after = await bed.retry(campaign, source, original);
      if (agree(after, original) || agree(after, await bed.retry(campaign, bed.control, original))) return;
      const input = describeInput(original.input);
      throw new UserError(
        `${bed.script.file}: a test in it would change its verdict on ${input}. It is left as it is.`,
      );
    });
  }
}
