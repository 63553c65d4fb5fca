import { once } from 'es-toolkit';
import type { Hook, Project } from '../discover/types.ts';
import { sizeOf } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import type { Sandbox, WarmStart } from '../sandbox/types.ts';
import { modelOf } from '../source/model.ts';
import { handlerOf, LONGEST_RUN_MS, runHook, withTrace } from './run.ts';
import { needsBash } from './trace/under-bash.ts';
import type { RunOptions, RunResult, Shortcut } from './types.ts';
import { ColdChecks } from './warm/cold-checks.ts';
import { warmStartOf } from './warm/start.ts';

/** Past this an input is sent cold: a warm interpreter has no pipe that it could fill, and a trace would repeat it. */
const LARGEST_GUIDED = 32 * 1024;
/** A hook that leaves a process behind, or is slow, is run twice when it is tried warm. */
const MOST_WARM_FAILURES = 3;
const MOST_KEPT = 400;

/** Runs test cases on one hook. The search and the rules need nothing else of the sandbox. */
export interface Executor {
  run(input: Input, options?: RunOptions): Promise<RunResult>;
  /** Inputs sent through `play`'s argument run cold, in one scene, and keep what the hook wrote. */
  series<T>(play: (send: (input: Input) => Promise<RunResult>) => Promise<T>): Promise<T>;
}

/** A warm run, and one under bash, only guides: `ColdChecks` has the say on its answer. */
export function executorFor(sandbox: Sandbox, project: Project, hook: Hook, mayBeWarm: boolean): Executor {
  const model = modelOf(hook, project);
  const warmStart = once(async () =>
    mayBeWarm && handlerOf(hook).type === 'command' ? warmStartOf(hook, model) : undefined,
  );
  const underBash = needsBash(hook, model);
  // Bash 3.2 loses PIPESTATUS over a trap.
  const checks = new ColdChecks(!model.code.includes('PIPESTATUS'));
  const coldRuns = new Map<string, Promise<RunResult>>();
  let warmFailures = 0;

  const play = (input: Input, options: RunOptions & Shortcut): Promise<RunResult> => {
    if (!input.before) return runHook(sandbox.run, project, hook, input, options);
    return sandbox.series(async (run) => {
      for (const step of earlierSteps(input, hook, project))
        await runHook(run, project, step.hook, step.input, { timeoutMs: options.timeoutMs });
      return runHook(run, project, hook, input, options);
    });
  };

  /** Several rules confirm with the same input. One run serves them all, unless the hook has shown itself unsteady. */
  const playCold = async (input: Input, options: RunOptions): Promise<RunResult> => {
    const { bare, pipes, force, again } = options;
    const key = JSON.stringify([input, bare, pipes, force]);
    const known = checks.isTrusted && !again && (await coldRuns.get(key));
    if (known && !known.execution.timedOut) return known;
    const result = play(input, { ...options, trace: false });
    if (coldRuns.size < MOST_KEPT && sizeOf(input) <= LARGEST_GUIDED) coldRuns.set(key, result);
    return result;
  };

  const run: Executor['run'] = async (input, options = {}) => {
    if (options.cold) return playCold(input, options);
    if (sizeOf(input) > LARGEST_GUIDED) return play(input, { ...options, trace: false });
    const start = checks.isTrusted && warmFailures < MOST_WARM_FAILURES ? await warmStart() : undefined;
    const warm = start && fitsWarm(input, options, start) ? start : undefined;
    const guide = await play(input, { ...options, warm, underBash: underBash && options.trace });
    if (warm && guide.fired) warmFailures = guide.execution.warm ? 0 : warmFailures + 1;
    const isReal = !guide.execution.warm && !(options.trace && (underBash || !checks.isTrusted));
    if (isReal || !guide.fired) return guide;
    const real = await checks.settle(guide, () => playCold(input, options));
    if (real === guide || !guide.trace) return real;
    // Its trace would count lines as reached that the real hook may never come to.
    if (guide.execution.warm && !checks.isTrusted) return run(input, options);
    return withTrace(real, guide.trace, hook, project);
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

/** An interpreter that is up has long since found its script, and read the variables that are meant for itself. */
function fitsWarm({ scene = {}, before }: Input, options: RunOptions, start: WarmStart): boolean {
  const { env, files, without, spacedPath, cwd, worktree } = scene;
  if (before || without || options.bare || options.pipes) return false;
  if (start.language === 'shell') return true;
  if (env?.PYTHONPATH || env?.NODE_OPTIONS || files?.[start.script] !== undefined) return false;
  // The rules that look for a fragile path do not trace.
  return !spacedPath && (!(cwd || worktree || env) || (options.trace === true && start.isRooted));
}
