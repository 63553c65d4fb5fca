import { basename, dirname } from 'node:path';
import { mapValues } from 'es-toolkit';
import pLimit from 'p-limit';
import type { Script } from '../discover/types.ts';
import type { Session } from '../engine/session.ts';
import { earlierSteps } from '../exec/executor.ts';
import { LONGEST_RUN_MS, launchOf, runHook } from '../exec/run.ts';
import { runSelftest } from '../exec/selftest/run.ts';
import type { RunResult } from '../exec/types.ts';
import { stage } from '../inputs/payload/stage.ts';
import type { Input } from '../inputs/types.ts';
import { stubFiles } from '../sandbox/scene.ts';
import type { Execution, Run, Scene } from '../sandbox/types.ts';
import type { Campaign } from '../search/campaign.ts';
import { remembered } from '../support/remember.ts';
import { withCallMarked } from './behaviour.ts';
import type { Overlay } from './types.ts';

/** Runs a hook or its self-test with other text in its files. Only the sandbox ever sees that text. */
export interface Runner {
  script: Script;
  /** The script as it is, but laid over itself as a mutant is. */
  control: Overlay;
  /** With `times`, the last of that many runs, each of which finds what the others wrote. */
  selftest(files: Overlay, timeoutMs: number, options?: { scene?: Scene; times?: number }): Promise<Execution>;
  /** Cold, and with stubs that mark their calls. */
  send(campaign: Campaign, input: Input, files: Overlay): Promise<RunResult>;
  /** The same for the hook as it is. Each input is run once for each `turn`. */
  original(campaign: Campaign, input: Input, turn?: number): Promise<RunResult>;
  /** Works on as many items at once as keep the sandbox busy. */
  each<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]>;
}

export function runnerFor(session: Session, script: Script, hookId: string): Runner {
  const { project, sandbox, jobs, options } = session;
  const control = { [script.path]: `${script.source}\n` };
  const limit = pLimit(jobs + 1);
  const originals = new Map<string, Promise<RunResult>>();

  const series = <T>(play: (run: Run) => Promise<T>): Promise<T> =>
    sandbox.series((run) =>
      play(async (launch) => {
        options.signal?.throwIfAborted();
        const execution = await run(launch);
        options.onProgress?.({ type: 'ran', hook: hookId });
        return execution;
      }),
    );

  const send: Runner['send'] = (campaign, given, files) =>
    series(async (run) => {
      const { hook } = campaign;
      const input = withStubs(given, campaign);
      const laid = { ...input, scene: withOverlay(withMarkingStubs(input.scene), files) };
      if (usesGit(campaign)) await hideFromGit(run, campaign, laid, Object.keys(files));
      const limits = { timeoutMs: LONGEST_RUN_MS };
      for (const step of earlierSteps(laid, hook, { ...project, hooks: session.allHooks() }))
        await runHook(run, project, step.hook, step.input, limits);
      return { ...(await runHook(run, project, hook, laid, limits)), input };
    });

  return {
    script,
    control,
    send,
    selftest: (files, timeoutMs, { scene, times = 1 } = {}) =>
      series(async (run) => {
        const test = (): Promise<Execution> =>
          runSelftest(run, project, script, { timeoutMs, scene: withOverlay(scene, files) });
        for (let count = 1; count < times; count++) await test();
        return test();
      }),
    original(campaign, input, turn = 0) {
      const key = JSON.stringify([campaign.hook.id, withStubs(input, campaign), turn]);
      if (!originals.has(key)) originals.set(key, send(campaign, input, control));
      return originals.get(key) as Promise<RunResult>;
    },
    each: (items, work) => Promise.all(items.map((item) => limit(work, item))),
  };
}

/** The time that a changed script's test gets, from what a clean run took. */
export function limitAfter({ ms }: Execution): number {
  return Math.ceil(ms * 5 + 5000);
}

export const usesGit = remembered(({ results }: Campaign): boolean =>
  results.some(({ trace }) => trace?.programs.some(({ argv: [name = ''] }) => basename(name) === 'git')),
);

function withStubs(input: Input, { stubs }: Campaign): Input {
  if (Object.keys(stubs).length === 0) return input;
  return { ...input, scene: { ...input.scene, programs: { ...stubs, ...input.scene?.programs } } };
}

function withMarkingStubs(scene: Scene = {}): Scene {
  return { ...scene, files: mapValues({ ...stubFiles(scene), ...scene.files }, withCallMarked) };
}

function withOverlay(scene: Scene | undefined, files: Overlay): Scene {
  return { ...scene, files: { ...scene?.files, ...files } };
}

/** Or a hook that looks for uncommitted changes would always find its own. */
async function hideFromGit(run: Run, { project, hook }: Campaign, input: Input, paths: string[]): Promise<void> {
  const { payload, scene } = stage(input, hook.wiring?.projectDir ?? project.root);
  const launch = launchOf(project, hook, payload, scene, { timeoutMs: LONGEST_RUN_MS });
  for (const path of paths)
    await run({ ...launch, argv: ['git', '-C', dirname(path), 'update-index', '--assume-unchanged', path] });
}
