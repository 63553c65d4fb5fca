import { dirname } from 'node:path';
import { SELFTEST_VARIABLE } from '../../discover/scripts/marker.ts';
import type { Project, Script } from '../../discover/types.ts';
import { isCode, relatedFiles } from '../../discover/uses/related.ts';
import type { Execution, Run, Scene, Tracing } from '../../sandbox/types.ts';
import { withoutComments } from '../../support/text/comments.ts';
import type { SelftestRun } from '../types.ts';
import { tappedInputs, tapScene } from './tap.ts';

export interface SelftestOptions {
  timeoutMs: number;
  scene?: Scene;
  trace?: Tracing;
}

/** Runs a script's embedded test as the convention asks: the variable set, stdin closed, its own folder on PATH. */
export function runSelftest(run: Run, project: Project, script: Script, options: SelftestOptions): Promise<Execution> {
  return run({
    argv: [...script.runner, script.path],
    env: { [SELFTEST_VARIABLE]: '1' },
    pathFolders: [dirname(script.path), ...project.pathFolders],
    stdio: 'pipes',
    ...options,
  });
}

/** The test's result, with all that the rules need to judge it. With `capture`, also what it sent to the hook. */
export async function observeSelftest(
  run: Run,
  project: Project,
  script: Script,
  { timeoutMs, capture }: { timeoutMs: number; capture: boolean },
): Promise<SelftestRun> {
  const once = (scene?: Scene): Promise<Execution> => runSelftest(run, project, script, { timeoutMs, scene });
  const tap = capture ? tapScene(script) : undefined;
  const first = await once(tap);
  const inputs = tappedInputs(first);
  // A failure must be the test's own, and never the tap's.
  const isInDoubt = tap && first.exitCode !== 0 && !first.timedOut && !first.stoppedBy;
  const execution = isInDoubt ? await once() : first;

  const namesVariable =
    namesIt(script.source) || relatedFiles(script, project).some((file) => isCode(file) && namesIt(file.source));
  const isSilent = execution.stdout + execution.stderr === '' && inputs.length === 0;
  const mayIgnoreIt = (!namesVariable || isSilent) && !execution.timedOut && !execution.stoppedBy;
  const withoutVariable = mayIgnoreIt ? await once({ env: { [SELFTEST_VARIABLE]: '' } }) : undefined;
  return { execution, inputs, withoutVariable, namesVariable };
}

export function hasPassed({ exitCode, timedOut, stoppedBy }: Execution): boolean {
  return exitCode === 0 && !timedOut && !stoppedBy;
}

function namesIt(source: string): boolean {
  return withoutComments(source).includes(SELFTEST_VARIABLE);
}
