import type { Hook } from '../discover/types.ts';
import type { Executor } from '../exec/executor.ts';
import { launcherStandIn } from '../exec/launcher-stand-in.ts';
import { guessTools } from '../exec/target.ts';
import type { RunResult } from '../exec/types.ts';
import { projectRelative } from '../inputs/paths.ts';
import { stage } from '../inputs/payload/stage.ts';
import { mirrored, type Phantom, suspectsIn } from '../inputs/phantoms.ts';
import { slotsOf } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { factsOf } from '../protocol/events.ts';
import { namesOf, RETIRED_TOOLS, TOOL_NAMES } from '../protocol/tools.ts';
import type { JsonObject, Payload } from '../protocol/types.ts';
import type { Finding } from '../result/types.ts';
import { deadCondition } from '../rules/wiring/dead-condition.ts';
import { deadAlternatives } from '../rules/wiring/dead-matcher.ts';
import { mendedScripts } from '../rules/wiring/start-faults.ts';
import { withLaunches } from '../sandbox/pool.ts';
import type { Sandbox } from '../sandbox/types.ts';
import type { Campaign } from '../search/campaign.ts';
import { overlay, textAt } from '../support/json/values.ts';
import { distinct } from '../support/lists.ts';

// A fault with one plain mend hides all that lies behind it. These take the mend as made, and change no file.

const PHANTOM = 'input/phantom';
const ARGUMENT = 'HOOK_ARGUMENT';

/** How a hook answers does not change with such a mend, nor does what else it looks for. How it matches may well. */
const BEHIND_A_FAULT = /^answer\/|^input\/phantom/;
/** Another interpreter may fail where the hook's own would not, and takes another time. */
const BEHIND_A_STAND_IN = /^(answer|loop|effect|guard)\/|^input\/phantom/;

/** Something that is taken as mended. */
export interface Mend {
  /** As it will be wired. */
  hook: Hook;
  /** The ids of the findings that it does away with. */
  of: string[];
  /** Otherwise only this machine is in the way. */
  isFault: boolean;
  /** The rules that still hold. */
  judges: RegExp;
  /** For the hook's status, and for each finding. */
  why: string;
  caveat: string;
  /** What the hook gets in place of an input. */
  change?(input: Input, payload: Payload): Input;
  pipes?: boolean;
}

function mendOf(hook: Hook, rule: string, faults: Finding[] = []): Mend {
  return {
    hook,
    of: faults.map(({ id }) => id),
    isFault: true,
    judges: BEHIND_A_FAULT,
    why: `it was tried as if ${rule} were mended`,
    caveat: `This shows once ${rule} is mended.`,
  };
}

/** A script that lacks only its run bit, or has Windows line ends, is run as it will be once that is mended. */
export function withMendedScripts(sandbox: Sandbox, { wiring }: Hook): Sandbox {
  const files = wiring && mendedScripts(wiring);
  if (!files) return sandbox;
  return withLaunches(sandbox, ({ scene, ...launch }) => ({
    ...launch,
    scene: { ...scene, files: { ...files, ...scene?.files } },
  }));
}

export function inThisCheckout(hook: Hook): Hook {
  const { wiring } = hook;
  return wiring?.checkout ? { ...hook, wiring: { ...wiring, handler: wiring.checkout.handler } } : hook;
}

/** What the files alone show to be in the way. */
export function mendsOfWiring(hook: Hook): Mend[] {
  const found = withItsScript(hook);
  const live = withLiveWiring(found?.hook ?? inThisCheckout(hook));
  return [found, live].filter((mend) => mend !== undefined);
}

function withItsScript({ wiring, ...hook }: Hook): Mend | undefined {
  if (!wiring?.meant) return undefined;
  const { script, ...meant } = wiring.meant;
  const rewired = { ...wiring, missingScript: undefined, outsideScript: undefined, ...meant };
  return mendOf({ ...hook, script, wiring: rewired }, 'wiring/cannot-start');
}

/** For a matcher or an `if` that certainly lets nothing in. The hook gets the tools that they name. */
function withLiveWiring(hook: Hook): Mend | undefined {
  const { wiring } = hook;
  if (!wiring) return undefined;
  const { matcher = '', event, handler } = wiring;
  const alternatives = deadAlternatives(matcher, event);
  const isMatcherDead = alternatives.length > 0 && alternatives.every((one) => one?.certain);
  if (!isMatcherDead && !deadCondition(wiring)?.certain) return undefined;
  const named = toolsNamedIn(`${matcher} ${handler.if ?? ''}`);
  const tools = named.length > 0 ? named : guessTools(hook.script?.source ?? handler.command ?? '', []);
  const meant = factsOf(event).hasTool ? tools.join('|') : isMatcherDead ? undefined : matcher;
  const live = { ...wiring, matcher: meant, handler: { ...handler, if: undefined }, checkout: undefined };
  return mendOf({ ...hook, wiring: live }, 'wiring/never-fires');
}

function toolsNamedIn(text: string): string[] {
  const words = text.toLowerCase().split(/\W+/);
  const isNamed = (name: string): boolean => words.includes(name.toLowerCase());
  return distinct([
    ...TOOL_NAMES.filter((tool) => namesOf(tool).some(isNamed)),
    ...Object.entries(RETIRED_TOOLS).flatMap(([retired, tool]) => (isNamed(retired) ? tool : [])),
  ]);
}

/** For a hook that looks for the event's data where it is not, or opens stdin by name. It finds the data there. */
export function withItsData(campaign: Campaign, faults: Finding[]): Mend | undefined {
  const { hook, model, event, control, decisions, stopped } = campaign;
  const { wiring } = hook;
  if (!wiring || !control || stopped) return undefined;
  const streams = faults.filter(({ rule, cause }) => rule === 'input/crash' && cause === 'streams');
  if (streams.length > 0) return { ...mendOf(hook, 'input/crash', streams), pipes: true };

  const phantoms = faults.filter(({ rule, severity }) => rule === PHANTOM && (severity === 'error' || !decisions.size));
  const causes = phantoms.map(({ cause }) => cause);
  const suspects = suspectsIn(model.code, event).filter(({ name }) => causes.includes(name));
  const misplaced = causes.flatMap((name) => misplacedField(name, campaign) ?? []);
  const takesArgument = causes.includes('argument');
  const [, oldName] = causes.map((cause) => cause.split(/^tool_name /)).find(({ length }) => length > 1) ?? [];
  const isRelative = causes.includes('relative path');
  if (suspects.length + misplaced.length === 0 && !takesArgument && !oldName && !isRelative) return undefined;

  const change = (input: Input, payload: Payload): Input => {
    const [subject = ''] = Object.values(slotsOf(event, payload.tool_name));
    // What the script looks for in its argument shows how much of the payload it expects there.
    const real = model.code.includes('tool_input')
      ? ''
      : /[."'](file_path|command)\b/.test(model.code)
        ? 'tool_input'
        : subject;
    const argument: Phantom[] = takesArgument ? [{ name: ARGUMENT, kind: 'variable', real }] : [];
    const path = textAt(payload, 'tool_input.file_path');
    const isOldName = oldName && toolsNamedIn(oldName).includes(payload.tool_name ?? '');
    const forged: JsonObject = {
      ...(isOldName && { tool_name: oldName }),
      ...(isRelative && path && { tool_input: { file_path: projectRelative(path) } }),
    };
    const fed = mirrored(input, payload, [...misplaced, ...suspects, ...argument], false);
    return { ...fed, forged: overlay(forged, input.forged ?? {}) as JsonObject };
  };
  const handler = { ...wiring.handler, command: `${wiring.handler.command} "$${ARGUMENT}"` };
  const rewired = takesArgument ? { ...hook, wiring: { ...wiring, handler, checkout: undefined } } : hook;
  return { ...mendOf(rewired, PHANTOM, phantoms), change };
}

/** The payload has the data at its top, or in an object of the tool's that the hook never names. */
function misplacedField(name: string, { results, control, model }: Campaign): Phantom | undefined {
  const isRead = results.some(({ trace }) =>
    trace?.reads.some((read) => read.kind === 'field' && read.keys.join('.') === name),
  );
  const others = name.includes('.')
    ? name.split('.').slice(-1)
    : ['tool_input', 'tool_response'].filter((one) => !model.code.includes(one));
  const real = others.find((one) => control?.payload[one] !== undefined);
  return isRead && real ? { name, kind: 'field', real } : undefined;
}

/** For a hook whose launcher is missing here, or wants the network. */
export async function withStandIn({ hook, project }: Campaign, faults: Finding[]): Promise<Mend | undefined> {
  const lacks = faults.filter(({ rule, cause }) => rule === 'wiring/not-run' && /^(missing-|network)/.test(cause));
  const standIn = lacks.length > 0 && (await launcherStandIn(hook, project));
  if (!standIn || !hook.wiring) return undefined;
  const { launcher, files } = standIn;
  return {
    hook: { ...hook, wiring: { ...hook.wiring, missingScript: undefined } },
    of: lacks.map(({ id }) => id),
    isFault: false,
    judges: BEHIND_A_STAND_IN,
    why: `${launcher} cannot start it here, so a stand-in did`,
    caveat: `A stand-in for ${launcher} started the hook.`,
    // With `programs`, the stubs are on PATH.
    change: ({ scene, ...input }) => ({
      ...input,
      scene: { programs: {}, ...scene, files: { ...scene?.files, ...files } },
    }),
  };
}

/** The search and the rules go on seeing only inputs that the client can send. */
export function withMends(executor: Executor, mends: Mend[]): Executor {
  if (mends.length === 0) return executor;
  const pipes = mends.some((mend) => mend.pipes) || undefined;
  const payloadOf = (input: Input): Payload => stage({ ...input, transcript: 'missing' }).payload;
  const through = async (input: Input, send: (input: Input) => Promise<RunResult>): Promise<RunResult> => {
    // A later mend is of data that an earlier one hands on.
    const changed = mends.reduceRight((given, { change }) => change?.(given, payloadOf(given)) ?? given, input);
    return { ...(await send(changed)), input, payload: payloadOf(input) };
  };
  return {
    run: (input, options) => through(input, (changed) => executor.run(changed, { pipes, ...options })),
    series: (play) => executor.series((send) => play((input) => through(input, send))),
  };
}
