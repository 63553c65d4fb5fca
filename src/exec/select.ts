import { basename, dirname, relative } from 'node:path';
import type { Hook, Project, Wiring } from '../discover/types.ts';
import { whyUnreached } from '../inputs/reach.ts';
import { isEventName } from '../protocol/events.ts';
import type { Payload } from '../protocol/types.ts';
import { duplicateKey } from '../protocol/wiring/active.ts';
import { isWithin } from '../support/system/paths.ts';
import { didYouMean } from '../support/text/did-you-mean.ts';
import { UserError } from '../support/user-error.ts';

/** Which hooks an event is sent to. By default, those that every session of the project has. */
export interface Selection {
  /** Only this hook, by its id or its script. */
  hook?: string;
  /** Absolute paths that the user has named. A skill's hooks, or a script that nothing wires, fire if named. */
  named?: string[];
}

export interface Part {
  hook: Hook;
  /** Why the client does not start it. */
  why?: string;
}

/** The hooks that one might expect to fire, each with the reason if it does not. */
export function selectHandlers(project: Project, payload: Payload, selection: Selection): Part[] {
  const parts = hooksOn(project, payload.hook_event_name, selection).map((hook) => {
    const isChosen = selection.hook !== undefined || isNamed(hook, selection);
    const { wiring } = hook;
    return { hook, why: wiring && whyLeftOut(wiring, project, payload, isChosen) };
  });
  const lastByKey = new Map(parts.flatMap(({ hook, why }) => (why ? [] : [[keyOf(hook), hook]])));
  return parts.map(({ hook, why }) => {
    const last = lastByKey.get(keyOf(hook));
    return { hook, why: why ?? (last === hook ? undefined : `${last?.id} is the same command, which runs once`) };
  });
}

export function hooksOn({ hooks }: Project, event: string, selection: Selection): Hook[] {
  const isMeant = ({ event: written }: Wiring): boolean =>
    written === event || (!isEventName(written) && didYouMean(written, [event]) !== '');
  const { hook: id } = selection;
  if (id === undefined) return hooks.filter((hook) => (hook.wiring ? isMeant(hook.wiring) : isNamed(hook, selection)));

  const found = hooks.filter((hook) => hook.id === id || hook.script?.file === id);
  const ids = hooks.map((hook) => hook.id);
  if (found.length === 0)
    throw new UserError(`No hook has the id ${id}.${didYouMean(id, ids) || ' "list" shows them.'}`);
  const onEvent = found.filter(({ wiring }) => wiring?.event === event);
  return onEvent.length > 0 ? onEvent : found;
}

function whyLeftOut(wiring: Wiring, { root }: Project, payload: Payload, isChosen: boolean): string | undefined {
  const { kind, path } = wiring.in;
  if (wiring.inactive) return wiring.inactive;
  if (wiring.event !== payload.hook_event_name) return `it is wired to ${wiring.event}`;
  const miss = whyUnreached(wiring, payload);
  if (miss || isChosen) return miss;
  if (wiring.projectDir !== root) {
    return `it is for sessions that start in ${relative(root, wiring.projectDir)}; name that folder to fire it`;
  }
  const isInUse = kind === 'settings' || kind === 'plugin' || payload.agent_type === basename(path, '.md');
  return isInUse ? undefined : `it is on only while its ${kind} is in use; name its file to fire it`;
}

function isNamed({ script, wiring }: Hook, { named = [] }: Selection): boolean {
  const isOwnFolder = (path: string): boolean => {
    if (wiring?.in.kind === 'skill') return path === dirname(wiring.in.path);
    return wiring?.in.kind === 'settings' && isWithin(path, wiring.projectDir);
  };
  return named.some((path) => path === script?.path || path === wiring?.in.path || isOwnFolder(path));
}

function keyOf({ id, wiring }: Hook): string {
  if (!wiring) return id;
  const { kind, path, pluginRoot } = wiring.in;
  return duplicateKey(wiring.handler, kind === 'settings' ? wiring.projectDir : (pluginRoot ?? path));
}
