import type { Hook, Project } from '../discover/types.ts';
import { launchOf } from '../exec/run.ts';
import type { Selection } from '../exec/select.ts';
import type { Firing } from '../fire/types.ts';
import { stage } from '../inputs/payload/stage.ts';
import { whyUnreached } from '../inputs/reach.ts';
import type { Input } from '../inputs/types.ts';
import { factsOf } from '../protocol/events.ts';
import { isObject } from '../protocol/shapes.ts';
import { cueFor } from './cues.ts';
import { agrees, type Diagnostic, observe, rejectionIn, resultOf } from './observe.ts';
import type { Client } from './open.ts';
import { isInWholeWiring, wholeWiring, wiringOf } from './wiring.ts';

/** Plays the same event with the real client. Where that does something else, the firing takes its word. */
export async function secondOpinion(
  client: Client,
  project: Project,
  input: Input,
  firing: Firing,
  selection: Selection,
): Promise<Firing> {
  const { version } = client;
  const seen =
    whyNotPlayable(input, firing) ?? (await replay(client, project, input, chosenHooks(project, firing, selection)));
  if (typeof seen === 'string') return { ...firing, client: { version, result: 'not-tried', why: seen } };
  const why = differenceFrom(firing, seen);
  if (!why) return { ...firing, client: { version, result: 'agrees' } };
  const { effect, toModel } = seen;
  const decision =
    effect === firing.effect ? {} : { prevents: effect === 'block', reason: undefined, updatedInput: undefined };
  return { ...firing, ...decision, effect, toModel, client: { version, result: 'disagrees', why } };
}

function whyNotPlayable({ scene, transcript }: Input, { handlers, rounds }: Firing): string | undefined {
  if (rounds) return 'it is not played round by round';
  if (scene?.cwd) return 'a session that starts in a subfolder is another project to it';
  if (transcript) return 'it writes its own transcript';
  if (handlers.some(({ type, fired, notRun }) => type === 'http' && (fired || notRun))) {
    return 'it has no network, so it cannot reach an http hook';
  }
  return handlers.some(({ type, notRun }) => type === 'command' && notRun) ? 'a hook cannot be run here' : undefined;
}

/** The hooks to hand to the client. Undefined where it finds them all by itself. */
function chosenHooks(
  project: Project,
  { handlers, payload }: Firing,
  { hook, named = [] }: Selection,
): Hook[] | undefined {
  const firing = new Set(handlers.flatMap(({ id, fired, notRun }) => (fired || notRun ? id : [])));
  const isFound = ({ id, wiring }: Hook): boolean =>
    !firing.has(id) || (!!wiring && isInWholeWiring(wiring.in, project));
  if (hook === undefined && named.every((path) => path === project.root) && project.hooks.every(isFound))
    return undefined;
  // Where a matcher or an `if` rule keeps a hook out, the client is to decide that too.
  const isFiltered = ({ id, wiring }: Hook): boolean =>
    handlers.some((handler) => handler.id === id) &&
    wiring?.event === payload.hook_event_name &&
    !wiring.inactive &&
    whyUnreached(wiring, payload) !== undefined;
  return project.hooks.filter((one) => firing.has(one.id) || isFiltered(one));
}

/** What the client does, or why that cannot be seen. */
async function replay(client: Client, project: Project, input: Input, hooks?: Hook[]): Promise<Diagnostic | string> {
  const { event, fields } = input;
  const [first] = hooks ?? [];
  const root = first?.wiring?.projectDir ?? project.root;
  const { payload } = stage(input, root);
  // The client makes the call itself, so it needs the files as they are before it.
  const { scene } = stage(event === 'PostToolUse' ? { ...input, event: 'PreToolUse' } : input, root);
  const cue = cueFor(payload);
  if (!cue) return `it cannot be made to send ${payload.tool_name ? `this call of ${payload.tool_name}` : event}`;
  if (new Set(hooks?.map(({ wiring }) => wiring?.in.pluginRoot)).size > 1) return 'name one plugin, or none';

  const { env = {}, ...launch } = first
    ? launchOf(project, first, payload, scene)
    : { scene, pathFolders: project.pathFolders };
  const wiring = hooks ? wiringOf(hooks, event, env) : wholeWiring(project);
  const { takes, payloads, stderr } = await client.play(
    { ...cue.play, ...wiring, args: [...(wiring.args ?? []), ...(cue.play.args ?? [])] },
    {
      ...launch,
      env: { ...first?.wiring?.env, ...pluginVariables(env) },
      scene: { ...launch.scene, files: { ...cue.files, ...launch.scene?.files } },
    },
  );
  const take = takes[cue.play.steps.length - 1];
  if (!take || !resultOf(take)) return `its session broke off (${stderr.trim().split('\n')[0] || 'with no message'})`;
  const sent = payloads.find(({ tool_name }) => tool_name === payload.tool_name);
  if (!sent) return rejectionIn(take) ?? `it did not send ${event} for this input, or has all hooks switched off`;
  const foreign = Object.keys(fields).find((key) => key !== 'tool_input' && !contains(sent[key], fields[key]));
  return foreign ? `it cannot be made to send this ${foreign}` : observe(event, take);
}

/** The client sets its other variables itself. */
function pluginVariables(env: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith('CLAUDE_PLUGIN_')));
}

function contains(whole: unknown, part: unknown): boolean {
  if (isObject(part)) return isObject(whole) && Object.keys(part).every((key) => contains(whole[key], part[key]));
  return JSON.stringify(whole ?? null) === JSON.stringify(part);
}

function differenceFrom({ event, effect, handlers }: Firing, seen: Diagnostic): string | undefined {
  if (!agrees(event, effect, seen.effect)) return `the model says ${effect}`;
  // The client has not waited for the others.
  if (factsOf(event).firstDecides && effect !== 'proceed') return undefined;
  const fired = handlers.filter((handler) => handler.fired);
  const awaited = fired.filter(({ background }) => !background);
  // It may or may not report on a hook in the background, or on one that we do not run.
  const most = fired.length + handlers.filter(({ notRun }) => notRun).length;
  const isInRange = seen.started === undefined || (seen.started >= awaited.length && seen.started <= most);
  return isInRange ? undefined : `the client started ${seen.started} of the handlers, and the model ${fired.length}`;
}
