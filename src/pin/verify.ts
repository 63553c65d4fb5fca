import { hasPassed } from '../exec/selftest/run.ts';
import { describeInput } from '../inputs/subjects.ts';
import { changeBetween } from '../mutate/behaviour.ts';
import { poolOf } from '../mutate/pool.ts';
import type { Execution, Scene } from '../sandbox/types.ts';
import { spread } from '../support/lists.ts';
import { UserError } from '../support/user-error.ts';
import type { Job } from './job.ts';
import type { Row } from './target.ts';
import type { Expectation } from './types.ts';

/** A test must not start to fail because it has run before, or its user has switched branch or begun to edit. */
export const ELSEWHERE: Scene = { branch: 'feature/parser', dirty: true };
const CONDITIONS = [{ times: 2 }, { scene: ELSEWHERE }];
const MOST_COMPARED = 24;

/** For each expectation that has one, the best row with which the test passes. */
export async function passingRows(job: Job, expectations: Expectation[]): Promise<Row[]> {
  const choices = expectations.map(job.rowsFor);
  const best = choices.flatMap((rows) => rows.slice(0, 1));
  if (best.length === 0 || (await passesWith(job, best))) return best;
  const found = await job.runner.each(choices, async (rows) => {
    for (const row of rows) if (await passesWith(job, [row])) return [row];
    return [];
  });
  await assertPasses(job, found.flat());
  return found.flat();
}

async function passesWith({ runner, target, timeoutMs }: Job, rows: Row[]): Promise<boolean> {
  const files = { [runner.script.path]: target.sourceWith(rows) };
  for (const condition of CONDITIONS) if (!hasPassed(await runner.selftest(files, timeoutMs, condition))) return false;
  return true;
}

/** Runs the test with these rows added. A new one must also show that it was reached. */
export async function assertPasses({ runner, target, timeoutMs }: Job, rows: Row[]): Promise<Execution> {
  const { path, file } = runner.script;
  const run = await runner.selftest({ [path]: target.sourceWith(rows) }, timeoutMs);
  if (hasPassed(run) && (target.kind !== 'new' || run.stdout.includes('self-tests passed'))) return run;
  const problem =
    target.kind === 'new' ? 'the test that was written for it does not pass' : 'its self-test must pass first';
  const output = run.timedOut ? 'It ran out of time.' : `${run.stdout}${run.stderr}`.slice(-2000);
  throw new UserError(`${file}: ${problem}. It is left as it is.\n${output}`.trimEnd());
}

/** Throws unless the script, with its new test, behaves as it did before. */
export async function assertSameBehaviour({ runner, campaigns }: Job, source: string): Promise<void> {
  const { path, file, source: before } = runner.script;
  if (source === before) return;
  for (const campaign of campaigns) {
    await runner.each(spread(poolOf(campaign).paths, MOST_COMPARED), async ({ input }) => {
      const send = (): ReturnType<typeof runner.send> => runner.send(campaign, input, { [path]: source });
      const [original, changed] = [await runner.original(campaign, input), await send()];
      if (!changeBetween([original], [changed])) return;
      if (!changeBetween([original, await runner.original(campaign, input, 1)], [changed, await send()])) return;
      throw new UserError(
        `${file}: a test in it would change what it does on ${describeInput(input)}. It is left as it is.`,
      );
    });
  }
}
