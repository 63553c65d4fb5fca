import { basename, dirname, relative } from 'node:path';
import { pick } from 'es-toolkit';
import type { Hook } from '../discover/types.ts';
import type { RunResult } from '../exec/types.ts';
import { SESSION, stage } from '../inputs/payload/stage.ts';
import type { EarlierStep, Input } from '../inputs/types.ts';
import { withCallMarked } from '../mutate/behaviour.ts';
import { usesGit } from '../mutate/runner.ts';
import { factsOf } from '../protocol/events.ts';
import { type Scene, WORKTREE } from '../sandbox/types.ts';
import { groupBy } from '../support/lists.ts';
import { isWithin } from '../support/system/paths.ts';
import { TRANSCRIPT } from './payloads.ts';
import type { Expectation } from './types.ts';
import { path, printed, word } from './words.ts';

// A scene, as the commands of `sh` that make it in a new project.

/** A test that runs bare shares `/tmp` with real sessions. It may touch only what is named after its own. */
export function isTestsOwn(file: string): boolean {
  return !file.startsWith('/') || (file.startsWith('/tmp/') && file.includes(SESSION));
}

export function canBeSetUp({ scene = {}, transcript }: Input): boolean {
  const { without, spacedPath, files, links, staged, env, cwd = '' } = scene;
  const names = Object.keys({ ...files, ...links, ...staged });
  const isOnOneLine = [...names, cwd, ...Object.values({ ...links, ...env })].every((text) => !/\p{C}/u.test(text));
  if (scene.committed || Object.values(scene.programs ?? {}).some(({ only, when }) => only ?? when)) return false;
  return !without && !spacedPath && transcript !== 'long' && isOnOneLine && names.every(isTestsOwn);
}

/** What one case adds to the shared set-up. Undefined where an earlier step goes to a hook that a test cannot start. */
export function ownSetUp(expectation: Expectation, hooks: Hook[], root: string): string[] | undefined {
  const { input, campaign } = expectation;
  const { scene = {}, transcript, before = [] } = input;
  const steps = groupBy(before, (step) => JSON.stringify(step)).map((same) => earlier(same, input, hooks, root));
  if (!steps.every((step) => step !== undefined)) return undefined;
  const { links = {}, env = {}, programs = {}, cwd } = scene;
  const stubs = Object.entries(programs).filter(([name, stub]) => !campaign.stubs[name] || stub.exit || stub.output);
  const git = gitSetUp(scene);
  return [
    ...(git.length > 0 && !usesGit(campaign) ? ['repo'] : []),
    ...git,
    ...Object.entries(scene.files ?? {}).flatMap(([name, text]) => put(name, text)),
    ...(typeof transcript === 'object' ? put(TRANSCRIPT, transcript.text) : []),
    ...Object.entries(links).map(([name, to]) => `mkdir -p ${path(dirname(name))}; ln -s ${path(to)} ${path(name)}`),
    ...stubs.map(([name, { exit, output }]) => `stub ${word(name)} ${exit}${output && ` ${printed(output)}`}`),
    ...Object.entries(env).map(([name, value]) => `export ${name}=${word(value)}`),
    ...(cwd ? [`mkdir -p ${path(cwd)}`, `cd ${path(cwd)}`] : scene.worktree ? [`cd ${WORKTREE}`] : []),
    ...steps,
  ];
}

/** The file that a tool has read or written, if the hook looks at it. */
export function impliedFiles({ input, trace, execution }: RunResult): Record<string, string> {
  const { files = {} } = stage({ ...input, transcript: 'missing' }).scene;
  const seen = JSON.stringify([trace?.reads, trace?.programs, execution.written.map((file) => file.path)]);
  const names = Object.keys(files).filter((name) => input.scene?.files?.[name] === undefined);
  return pick(
    files,
    names.filter((name) => seen.includes(basename(name)) && !/\p{C}/u.test(name)),
  );
}

export function put(name: string, text: string): string[] {
  const isProgram = text.startsWith('#!');
  return [`put ${path(name)} ${printed(withCallMarked(text))}`, ...(isProgram ? [`chmod +x ${path(name)}`] : [])];
}

function gitSetUp({ dirty, staged = {}, branch, worktree }: Scene): string[] {
  return [
    ...(dirty ? ['dirty'] : []),
    ...Object.entries(staged).flatMap(([name, text]) => [...put(name, text), `git add -f ${path(name)}`]),
    ...(branch ? [`git checkout -B ${word(branch)}`] : []),
    ...(worktree ? [`git worktree add -b ${word(worktree)} ${WORKTREE}`] : []),
  ];
}

/** The same step, once or several times. In a set-up, `"$@"` starts the hook and `payload` prints the case's own. */
function earlier(same: EarlierStep[], input: Input, hooks: Hook[], root: string): string | undefined {
  const { hook: id, event, fields } = same[0] as EarlierStep;
  const script = hooks.find((hook) => hook.id === id)?.script;
  if (id && !(script && isWithin(script.path, root))) return undefined;
  const start = script
    ? [...script.runner.map(word), `"$origin"/${word(relative(root, script.path))}`].join(' ')
    : '"$@"';
  const isRepeat = event === input.event && JSON.stringify(fields) === JSON.stringify(input.fields);
  const whole = stage({ event, fields, scene: input.scene }).payload;
  const payload = pick(whole, ['session_id', 'cwd', 'hook_event_name', ...factsOf(event).input]);
  const send = `${isRepeat ? 'payload' : `printf %b ${printed(JSON.stringify(payload))}`} | ${start}`;
  return same.length === 1 ? send : `for _ in $(seq ${same.length}); do ${send}; done`;
}
