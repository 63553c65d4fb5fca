import { hash } from 'node:crypto';
import { once } from 'es-toolkit';
import type { Hook, Project } from '../discover/types.ts';
import { sizeOf } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import type { Sandbox } from '../sandbox/types.ts';
import { modelOf } from '../source/model.ts';
import { answerKey, sameAnswer } from './reading/answer.ts';
import { crashLine } from './reading/words.ts';
import { LONGEST_RUN_MS, runHook, withTrace } from './run.ts';
import { needsBash } from './trace/under-bash.ts';
import type { RunOptions, RunResult, Shortcut } from './types.ts';
import { warmStartOf } from './warm/start.ts';

/** Past this an input is sent cold: a warm interpreter has no pipe that it could fill, and a trace would repeat it. */
const LARGEST_GUIDED = 32 * 1024;
const CALIBRATION_RUNS = 3;
/** One guided run in this many is made for real as well, whatever its answer. */
const SPOT_CHECKS = 64;

/** Runs test cases on one hook. The search and the rules need nothing else of the sandbox. */
export interface Executor {
  run(input: Input, options?: RunOptions): Promise<RunResult>;
  /** Inputs sent through `play`'s argument run cold, in one scene, and keep what the hook wrote. */
  series<T>(play: (send: (input: Input) => Promise<RunResult>) => Promise<T>): Promise<T>;
}

/**
 * A warm run, and one under bash, only guides. Each answer that is new is asked for again as the client would ask, and
 * that answer counts. After one difference, every answer is.
 */
export function executorFor(sandbox: Sandbox, project: Project, hook: Hook, mayBeWarm: boolean): Executor {
  const model = modelOf(hook, project);
  const warmStart = once(async () => (mayBeWarm ? warmStartOf(hook, model) : undefined));
  const underBash = needsBash(hook, model);
  const checked = new Set<string>();
  let matches = 0;
  // Bash 3.2 loses PIPESTATUS over a trap.
  let isTrusted = !model.code.includes('PIPESTATUS');

  const play = (input: Input, options: RunOptions & Shortcut): Promise<RunResult> =>
    sandbox.series(async (run) => {
      for (const step of earlierSteps(input, hook, project))
        await runHook(run, project, step.hook, step.input, { timeoutMs: options.timeoutMs });
      return runHook(run, project, hook, input, options);
    });

  const run: Executor['run'] = async (input, options = {}) => {
    if (options.cold || sizeOf(input) > LARGEST_GUIDED) return play(input, { ...options, trace: false });
    const warm = isTrusted && fitsWarm(input) ? await warmStart() : undefined;
    const guide = await play(input, { ...options, warm, underBash: underBash && options.trace });
    const isReal = !guide.execution.warm && !(options.trace && (underBash || !isTrusted));
    if (isReal || !guide.fired) return guide;

    const key = answerKey(guide);
    const isSpotCheck = hash('sha1', JSON.stringify(input), 'buffer').readUInt16LE() % SPOT_CHECKS === 0;
    if (isTrusted && matches >= CALIBRATION_RUNS && checked.has(key) && !isSpotCheck) return guide;
    const real = await play(input, { ...options, trace: false });
    // A crash's stack runs through the interpreter's own frames.
    const bothCrash = [guide, real].every(({ execution }) => execution.exitCode === 1 && crashLine(execution.stderr));
    if (!sameAnswer(guide, real) && !bothCrash) isTrusted = false;
    matches++;
    checked.add(key);
    return guide.trace ? withTrace(real, guide.trace, hook, project) : real;
  };

  return {
    run,
    series: (work) =>
      sandbox.series((run) => work((input) => runHook(run, project, hook, input, { timeoutMs: LONGEST_RUN_MS }))),
  };
}

/** The steps before an input, each with its hook, in the input's own scene. */
export function earlierSteps(
  { before = [], scene }: Input,
  own: Hook | undefined,
  { hooks }: Project,
): { hook: Hook; input: Input }[] {
  return before.flatMap(({ hook: id, event, fields }) => {
    const hook = id === undefined ? own : hooks.find((other) => other.id === id);
    return hook ? { hook, input: { event, fields, scene } } : [];
  });
}

/** A warm interpreter keeps the variables and the folder that it started with. */
function fitsWarm({ scene = {}, before }: Input): boolean {
  const { env, without, spacedPath, cwd, programs, worktree } = scene;
  return !(before || env || without || spacedPath || cwd || programs || worktree);
}
