import pLimit from 'p-limit';
import type { Script } from '../discover/types.ts';
import type { Session } from '../engine/session.ts';
import { runHook } from '../exec/run.ts';
import { runSelftest } from '../exec/selftest/run.ts';
import type { RunResult } from '../exec/types.ts';
import type { Execution, Run, Scene } from '../sandbox/types.ts';
import type { Campaign } from '../search/campaign.ts';

/** Runs other text in a script's place. Only the sandbox ever sees that text. */
export interface Testbed {
  script: Script;
  /** The script as it is, but laid over itself as a mutant is: git sees that as a change, and so may a hook. */
  control: string;
  selftest(source: string, timeoutMs: number, scene?: Scene): Promise<Execution>;
  /** Sends the input of one of the original's results. */
  retry(campaign: Campaign, source: string, original: RunResult): Promise<RunResult>;
  /** Works on as many items at once as keep the sandbox busy. */
  each<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]>;
}

export function testbedFor({ project, sandbox, jobs, options }: Session, script: Script, hookId: string): Testbed {
  const turn = pLimit(jobs + 1);
  const laid = (source: string, scene?: Scene): Scene => ({
    ...scene,
    files: { ...scene?.files, [script.path]: source },
  });
  const run: Run = async (launch) => {
    options.signal?.throwIfAborted();
    const execution = await sandbox.run(launch);
    options.onProgress?.({ type: 'ran', hook: hookId });
    return execution;
  };
  return {
    script,
    control: `${script.source}\n`,
    selftest: (source, timeoutMs, scene) =>
      runSelftest(run, project, script, { timeoutMs, scene: laid(source, scene) }),
    retry: ({ hook }, source, { input, execution }) =>
      runHook(run, project, hook, { ...input, scene: laid(source, input.scene) }, { timeoutMs: limitAfter(execution) }),
    each: (items, work) => Promise.all(items.map((item) => turn(work, item))),
  };
}

/** The time that a changed script gets, from what a clean run took. */
export function limitAfter({ ms }: Execution): number {
  return Math.ceil(ms * 5 + 5000);
}
