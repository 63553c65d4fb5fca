import { homedir } from 'node:os';
import pLimit from 'p-limit';
import type { Project } from '../discover/types.ts';
import { type Selection, selectHandlers } from '../exec/select.ts';
import { stage } from '../inputs/payload/stage.ts';
import { roundInput } from '../inputs/round.ts';
import { subjectsOf, withSubject } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { combine } from '../protocol/answer/combine.ts';
import { factsOf } from '../protocol/events.ts';
import { DROPPED } from '../protocol/wiring/load.ts';
import { HOME, PROJECT, type Sandbox } from '../sandbox/types.ts';
import { runHandler, type Stage } from './run-handler.ts';
import type { Firing } from './types.ts';

export interface FireInOptions extends Selection {
  /** Send the event this many times, with state kept. One that holds the agent comes until the hooks let go. */
  rounds?: number;
  /** Contact `http` hooks whose server is on loopback. */
  http?: boolean;
  /** Also give the lines that each hook runs. */
  trace?: boolean;
}

/** Sends one event through a project's wiring, in a sandbox that is already open. */
export async function fireIn(
  sandbox: Sandbox,
  project: Project,
  given: Input,
  options: FireInOptions = {},
): Promise<Firing> {
  const input = withPlaceholders(given, project.root);
  const { rounds, http, trace } = options;
  if (!rounds && !input.before) return fireOnce({ run: sandbox.run, project, http, trace }, input, options);
  return sandbox.series(async (run) => {
    const played: Firing[] = [];
    const { holdsAgent } = factsOf(input.event);
    // Hooks that share one scene take turns in it.
    const turn = pLimit(1);
    const setting: Stage = { run: (launch) => turn(() => run(launch)), project, http, trace, keepsState: true };
    for (const { hook, ...step } of input.before ?? [])
      await fireOnce(
        { ...setting, trace: false },
        { ...step, scene: input.scene },
        { ...options, hook: hook ?? options.hook },
      );
    if (!rounds) return fireOnce(setting, input, options);
    let last: Firing;
    do {
      const told = holdsAgent ? played.map(({ toModel }) => toModel.join('\n')) : [];
      last = await fireOnce(setting, roundInput(input, told, played.length), options);
    } while (played.push(last) < rounds && (!holdsAgent || last.effect === 'block'));
    return { ...last, input: input.fields, rounds: played.map(({ effect, reason }) => ({ effect, reason })) };
  });
}

/** A file named by its real path must count as one of the project, or of the home folder. */
function withPlaceholders(input: Input, root: string): Input {
  const subject = subjectsOf(input).find(({ kind }) => kind === 'path');
  const folders = Object.entries({ [PROJECT]: root, [HOME]: homedir() });
  const [name, folder] = folders.find(([, path]) => subject?.text.startsWith(`${path}/`)) ?? [];
  return subject && folder ? withSubject(input, name + subject.text.slice(folder.length), 'path') : input;
}

async function fireOnce(setting: Stage, input: Input, selection: Selection): Promise<Firing> {
  const { project } = setting;
  const { event, fields } = input;
  const { payload } = stage(input, project.root);
  const played = await Promise.all(
    selectHandlers(project, payload, selection).map((part) => runHandler(setting, part, input)),
  );
  const inOrderFinished = played.toSorted((a, b) => (a.answer?.ms ?? 0) - (b.answer?.ms ?? 0));
  const verdicts = inOrderFinished.flatMap(({ verdict }) => verdict ?? []);
  const { effect, prevents, reason, toModel, updatedInput } = combine(event, verdicts);
  const handlers = played.map(({ verdict: _, ...handler }) => handler);
  const faults = selection.hook === undefined ? faultsOn(project, event) : [];
  return {
    version: 1,
    event,
    input: fields,
    payload,
    effect,
    prevents,
    reason,
    toModel,
    updatedInput,
    handlers,
    faults,
  };
}

function faultsOn({ wiringFiles, problems }: Project, event: string): Firing['faults'] {
  const faults = wiringFiles
    .flatMap((file) => file.faults)
    .flatMap(({ voids, path, cause, place: { file, line } }) => {
      const matters = voids !== 'nothing' && (voids === 'file' || path.includes(event));
      return matters ? { file, line, message: `${cause}, so the client ignores ${DROPPED[voids]}` } : [];
    });
  return [...faults, ...problems.map(({ file, cause }) => ({ file, line: 1, message: cause }))];
}
