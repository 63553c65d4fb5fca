import { dirname, join, relative } from 'node:path';
import type { Hook, Project } from '../discover/types.ts';
import { stage } from '../inputs/payload/stage.ts';
import { whyUnreached } from '../inputs/reach.ts';
import type { Input } from '../inputs/types.ts';
import { verdict } from '../protocol/answer/verdict.ts';
import { argvOf, clientVariables, timeoutSeconds, whyNotStarted } from '../protocol/start.ts';
import type { Handler, Payload } from '../protocol/types.ts';
import { type Execution, HOME, type Launch, PROJECT, type Run, type Scene, WORKTREE } from '../sandbox/types.ts';
import { modelOf } from '../source/model.ts';
import { isWithin } from '../support/system/paths.ts';
import { decisionOf } from './decision.ts';
import { postToHook } from './http.ts';
import { readTrace } from './trace/read-trace.ts';
import { tracePlanOf } from './trace/tracing.ts';
import type { Trace } from './trace/types.ts';
import { argvUnderBash, PLAIN_BASH } from './trace/under-bash.ts';
import type { RunOptions, RunResult, Shortcut } from './types.ts';
import { lackIn } from './unrunnable.ts';

export const ENV_FILE = `${HOME}/.claude/session-env/hook.sh`;
const PLUGIN_DATA = `${HOME}/.claude/plugin-data`;

const NOTHING: Execution = { exitCode: 0, stdout: '', stderr: '', timedOut: false, ms: 0, written: [], calls: [] };

/** Twice what counts as slow. The client would wait longer, but a check cannot. */
export const LONGEST_RUN_MS = 10_000;

/** Sends one input to one hook as the client would, and judges the answer. */
export async function runHook(
  run: Run,
  project: Project,
  hook: Hook,
  input: Input,
  options: RunOptions & Shortcut = {},
): Promise<RunResult> {
  const { payload, scene } = stage(input, hook.wiring?.projectDir ?? project.root);
  const handler = handlerOf(hook, options.bare);
  // The matcher sees the call that the client makes, and not what is forged for the hook.
  const call = input.forged ? stage({ ...input, forged: undefined, transcript: 'missing' }).payload : payload;
  const fired = options.force || !hook.wiring || !whyUnreached(hook.wiring, call);
  const refusal = whyNotStarted(handler, hook.wiring?.in.pluginRoot !== undefined);
  const work = (): Promise<Execution> => {
    const launch = launchOf(project, hook, payload, scene, options);
    if (handler.type === 'http')
      return postToHook(handler, payload, { root: project.root, timeoutMs: launch.timeoutMs });
    const { underBash, warm, trace } = options;
    const asBash = hook.wiring?.asBash;
    if (!trace && !asBash) return run({ ...launch, warm });
    const model = modelOf(hook, project);
    const argv = asBash || underBash ? argvUnderBash(launch.argv, model, asBash ? PLAIN_BASH : undefined) : launch.argv;
    return run({ ...launch, argv, warm, ...(trace && { trace: tracePlanOf(model) }) });
  };

  const refused = refusal ? { ...NOTHING, exitCode: 1, stderr: refusal } : undefined;
  const { trace: records = '', ...execution } = fired ? (refused ?? (await work())) : NOTHING;
  const result = { input, payload, fired, execution, verdict: verdict(input.event, handler, execution, payload) };
  if (!fired || !options.trace) return { ...result, lack: fired ? lackIn(result, hook, project) : undefined };
  const context = {
    model: modelOf(hook, project),
    payload,
    root: hook.wiring?.projectDir ?? project.root,
    exitCode: execution.exitCode,
  };
  return withTrace(result, readTrace(records, context), hook, project);
}

/** The result, with all that its trace tells. */
export function withTrace(result: RunResult, trace: Trace, hook: Hook, project: Project): RunResult {
  const traced = { ...result, trace, lack: lackIn({ ...result, trace }, hook, project) };
  return { ...traced, decision: decisionOf(traced, modelOf(hook, project)) };
}

/** A script that nothing wires is taken as wired in the plainest way. */
export function handlerOf({ wiring, script }: Hook, bare = false): Handler {
  if (wiring) return { ...wiring.handler, ...(bare && wiring.bareCommand && { command: wiring.bareCommand }) };
  const command = [...(script?.runner ?? []), script?.path ?? ''];
  return { type: 'command', command: command[0], args: command.slice(1) };
}

export function launchOf(
  project: Project,
  hook: Hook,
  payload: Payload,
  scene: Scene,
  options: RunOptions = {},
): Launch {
  const { wiring, script } = hook;
  const handler = handlerOf(hook, options.bare);
  const event = payload.hook_event_name;
  const projectDir = wiring?.projectDir ?? project.root;
  const pluginRoot = wiring?.in.pluginRoot;
  const variables = clientVariables(event, {
    project: PROJECT,
    pluginRoot,
    pluginData: pluginRoot && PLUGIN_DATA,
    envFile: ENV_FILE,
    sessionId: String(payload.session_id),
  });
  const folders = [variables.CLAUDE_ENV_FILE && dirname(ENV_FILE), variables.CLAUDE_PLUGIN_DATA];
  const keepers = folders.flatMap((folder) => (folder ? [[`${folder}/.keep`, '']] : []));
  // A scene's worktree has no files, but a command may look there for its script.
  const checkedOut = (scene.worktree ? modelOf(hook, project).files : []).flatMap(({ path, source }) =>
    isWithin(path || '/', projectDir) ? [[join(WORKTREE, relative(projectDir, path)), source]] : [],
  );
  // Any value of this variable switches most marked guards off.
  const { CLAUDE_HOOK_SELFTEST: _, ...configured } = wiring?.env ?? {};
  return {
    argv: argvOf(handler, { ...configured, ...variables }),
    stdin: `${JSON.stringify(payload)}\n`,
    env: { ...configured, ...variables },
    pathFolders: wiring || !script ? project.pathFolders : [dirname(script.path), ...project.pathFolders],
    project: relative(project.root, projectDir),
    scene: { ...scene, files: { ...Object.fromEntries([...keepers, ...checkedOut]), ...scene.files } },
    timeoutMs: options.timeoutMs ?? timeoutSeconds(event, handler) * 1000,
    stdio: options.pipes ? 'pipes' : 'sockets',
  };
}
