import type { Hook, Project } from '../discover/types.ts';
import { whyNotContacted } from '../exec/http.ts';
import { isRefusal } from '../exec/reading/outcome.ts';
import { handlerOf, runHook } from '../exec/run.ts';
import type { Part } from '../exec/select.ts';
import { describeStop } from '../exec/stop-cause.ts';
import { needsBash } from '../exec/trace/under-bash.ts';
import type { RunResult, Unrunnable } from '../exec/types.ts';
import { describeUnrunnable, knownUnrunnable, whyUnrunnable } from '../exec/unrunnable.ts';
import type { Input } from '../inputs/types.ts';
import { handlerLabel } from '../protocol/answer/wording.ts';
import { timeoutSeconds } from '../protocol/start.ts';
import type { Verdict } from '../protocol/types.ts';
import type { Run } from '../sandbox/types.ts';
import { modelOf } from '../source/model.ts';
import { notesOn } from './notes.ts';
import type { TracedLine } from './path.ts';
import { pathOf } from './path.ts';
import type { HandlerFiring } from './types.ts';

export interface Stage {
  run: Run;
  project: Project;
  http?: boolean;
  trace?: boolean;
  /** State is kept from run to run, so each hook runs just once. */
  keepsState?: boolean;
}

const LONGEST_SECONDS = 60;
/** The client would meet these too, so what it makes of them counts. */
const FAULTS: Unrunnable['kind'][] = ['missing-script', 'missing-part', 'no-run-bit', 'crlf', 'spaced-path'];

/** Runs one hook, if it fires and can be run. There is a verdict only where its answer counts. */
export async function runHandler(
  stage: Stage,
  { hook, why }: Part,
  input: Input,
): Promise<HandlerFiring & { verdict?: Verdict }> {
  const idle = idleFiring(hook);
  if (why) return { ...idle, why };
  const unfit = whyNotRun(hook, stage);
  if (unfit) return { ...idle, notRun: true, why: unfit };

  const result = await runHook(stage.run, stage.project, hook, input, {
    timeoutMs: limitMs(input, hook),
    trace: stage.trace && stage.keepsState,
  });
  const { exitCode, stdout, stderr, timedOut, ms, written, calls } = result.execution;
  const started = {
    ...idle,
    fired: true,
    answer: { exitCode, stdout, stderr, timedOut, ms: Math.round(ms) },
    wrote: written.map(({ path }) => path),
    written,
    called: [...new Set(calls.map(({ program }) => program))],
    ...(stage.trace && { trace: await traceOf(stage, hook, result) }),
  };
  const unrunnable = knownUnrunnable(hook) ?? whyUnrunnable(result, hook, stage.project.root);
  const spoiled = whySpoiled(result, hook, unrunnable);
  if (spoiled) return { ...started, notRun: true, why: spoiled };

  const { verdict } = result;
  const fault =
    unrunnable && FAULTS.includes(unrunnable.kind) ? [`It cannot start: ${describeUnrunnable(unrunnable)}.`] : [];
  const notes = [...fault, ...(await onWiring(stage, hook, result)), ...notesOn(result, handlerOf(hook))];
  return { ...started, effect: verdict.effect, background: verdict.background, notes, verdict };
}

/** The answer that is shown is that of an untraced run, so the trace takes a run of its own where state allows. */
async function traceOf({ run, project }: Stage, hook: Hook, result: RunResult): Promise<TracedLine[]> {
  const model = modelOf(hook, project);
  const options = { timeoutMs: limitMs(result.input, hook), trace: true, underBash: needsBash(hook, model) };
  return pathOf(result.trace ? result : await runHook(run, project, hook, result.input, options), model);
}

function limitMs({ event }: Input, hook: Hook): number {
  return Math.min(timeoutSeconds(event, handlerOf(hook)), LONGEST_SECONDS) * 1000;
}

function idleFiring(hook: Hook): HandlerFiring {
  const { id, script, wiring } = hook;
  const { file = '', line = 1 } = wiring?.place ?? { file: script?.file };
  const runs = wiring ? handlerLabel(wiring.handler) : [...(script?.runner ?? []), file].join(' ');
  return {
    id,
    file,
    line,
    type: handlerOf(hook).type,
    runs,
    fired: false,
    notRun: false,
    notes: [],
    wrote: [],
    written: [],
    called: [],
  };
}

function whyNotRun(hook: Hook, { http }: Stage): string | undefined {
  const handler = handlerOf(hook);
  if (handler.type === 'http') return whyNotContacted(handler, http);
  if (handler.type === 'mcp_tool') return 'an mcp_tool hook needs its server';
  if (handler.type !== 'command') return `a hook of type ${handler.type} needs a model`;
  const unrunnable = knownUnrunnable(hook);
  return unrunnable?.kind === 'outside' ? describeUnrunnable(unrunnable) : undefined;
}

/** Why the answer is this machine's doing, and not the hook's. */
function whySpoiled({ execution, verdict, input }: RunResult, hook: Hook, unrunnable?: Unrunnable): string | undefined {
  const limit = timeoutSeconds(input.event, handlerOf(hook));
  if (execution.stoppedBy) return describeStop(execution.stoppedBy);
  if (execution.timedOut && limit > LONGEST_SECONDS) {
    return `it was still running after ${LONGEST_SECONDS} s, and the client would wait ${limit} s`;
  }
  if (!unrunnable || FAULTS.includes(unrunnable.kind) || input.scene?.without?.includes(unrunnable.name ?? ''))
    return undefined;
  // A hook that lacks only its notifier has still decided.
  const hasDecided =
    verdict.reading.kind === 'json' && verdict.effect !== 'proceed' && unrunnable.kind === 'missing-program';
  return hasDecided && !execution.stdout.includes(unrunnable.name ?? '') ? undefined : describeUnrunnable(unrunnable);
}

async function onWiring(
  { run, project, keepsState }: Stage,
  hook: Hook,
  { verdict, input }: RunResult,
): Promise<string[]> {
  if (!hook.wiring?.bareCommand || keepsState || isRefusal(verdict) || verdict.background) return [];
  const bare = await runHook(run, project, hook, input, { bare: true, timeoutMs: limitMs(input, hook) });
  if (!isRefusal(bare.verdict) || whyUnrunnable(bare, hook, project.root)) return [];
  return [`Alone, ${hook.wiring.bareCommand} refuses this. The rest of the command string loses the refusal.`];
}
