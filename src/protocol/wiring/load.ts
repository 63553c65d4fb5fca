import * as v from 'valibot';
import { EVENT_NAMES, factsOf, isEventName } from '../events.ts';
import { describeValue, isObject, type Mismatch, mismatches, objectOf, text } from '../shapes.ts';
import type { Handler, JsonObject, JsonPath } from '../types.ts';
import { GROUP_KEYS, handlerMismatches, keysOf } from './handlers.ts';
import { OTHER_SETTINGS, PLUGIN_SETTINGS } from './settings.ts';
import { strayGuards } from './strays.ts';

/** `plugin` is a file of hooks in a plugin; `manifest` is its plugin.json, whose `hooks` may also name such files. */
export type WiringKind = 'settings' | 'plugin' | 'manifest' | 'skill' | 'agent' | 'command';

export interface WiredHandler {
  /** As it arrives: an agent's `Stop` is `SubagentStop`. */
  event: string;
  matcher?: string;
  /** The keys that the client knows and accepts. */
  handler: Handler;
  path: JsonPath;
  /** Why the client drops it. */
  inactive?: string;
}

export interface WiringFault {
  kind: 'invalid' | 'unknown-event' | 'unknown-key';
  /** The offending value. For a missing key, where it belongs. */
  path: JsonPath;
  cause: string;
  /** What the client drops because of it. */
  voids: 'file' | 'event' | 'group' | 'handler' | 'nothing';
  /** For an unknown name, the known ones. */
  known?: string[];
}

export interface LoadedWiring {
  /** Dropped handlers too, as long as one can tell what they would run. */
  handlers: WiredHandler[];
  faults: WiringFault[];
  /** Why the client ignores the whole file. */
  voided?: string;
}

/** What a fault costs, in words. */
export const DROPPED: Record<WiringFault['voids'], string> = {
  file: 'the whole file',
  event: 'every hook under this key',
  group: 'this group of hooks',
  handler: 'this handler',
  nothing: 'this',
};

const OTHER_KEYS: Partial<Record<WiringKind, v.GenericSchema>> = { settings: OTHER_SETTINGS, plugin: PLUGIN_SETTINGS };
const GROUP = objectOf({ matcher: text, hooks: v.array(v.unknown()) });

/** What the client makes of a parsed file, or of frontmatter. */
export function loadWiring(value: unknown, kind: WiringKind): LoadedWiring {
  const found = isObject(value) ? [...readFile(value, kind)] : [invalid([], 'the file must hold an object', 'file')];
  const faults = found.filter((item) => 'voids' in item);
  const voided = faults.find(({ voids }) => voids === 'file')?.cause;
  const handlers = found
    .filter((item) => 'handler' in item)
    .map((wired) => ({
      ...wired,
      event: kind === 'agent' && wired.event === 'Stop' ? 'SubagentStop' : wired.event,
      inactive: voided ? `the client ignores the whole file: ${voided}` : wired.inactive,
    }));
  return { handlers, faults, voided };
}

type Found = Generator<WiredHandler | WiringFault>;

function* readFile(file: JsonObject, kind: WiringKind): Found {
  const { hooks } = file;
  const others = OTHER_KEYS[kind];
  if (others) yield* within([], mismatches(others, file, 'the file'), 'file');
  const strays = strayGuards(others ? file : { hooks });
  yield* within([], strays, 'file');
  for (const event of EVENT_NAMES.filter((name) => name in file)) {
    const cause = `${event} stands at the top level, not directly in "hooks"`;
    if (!strays.some(({ path }) => path[0] === event)) yield invalid([event], cause, 'event');
    yield* dropped(event, file[event], [event], cause);
  }
  if (kind !== 'manifest') yield* readEvents(hooks, ['hooks']);
  else if (Array.isArray(hooks)) {
    for (const [index, item] of hooks.entries()) if (isObject(item)) yield* readEvents(item, ['hooks', index]);
  } else if (typeof hooks !== 'string') yield* readEvents(hooks, ['hooks']);
}

function* readEvents(events: unknown, path: JsonPath): Found {
  if (events === undefined) return;
  if (!isObject(events)) {
    const voids = Array.isArray(events) && events.some(isObject) ? 'file' : 'event';
    return yield invalid(path, `hooks must be an object, not ${describeValue(events)}`, voids);
  }
  for (const [event, groups] of Object.entries(events)) {
    const cause = `${JSON.stringify(event)} is not an event`;
    if (isEventName(event)) yield* readEvent(event, groups, [...path, event]);
    else if (event === 'hooks') {
      if (strayGuards({ hooks: { hooks: groups } }).length > 0) continue;
      yield invalid([...path, event], '"hooks" is nested in "hooks"', 'event');
    } else {
      yield { kind: 'unknown-event', path: [...path, event], cause, voids: 'event', known: EVENT_NAMES };
      yield* dropped(event, groups, [...path, event], cause);
    }
  }
}

/** The handlers of an event that the client does not read. Their own faults do not matter to it. */
function* dropped(event: string, groups: unknown, path: JsonPath, inactive: string): Found {
  for (const item of readEvent(event, groups, path)) if ('handler' in item) yield { ...item, inactive };
}

function* readEvent(event: string, groups: unknown, path: JsonPath): Found {
  if (Array.isArray(groups)) {
    for (const [index, group] of groups.entries()) yield* readGroup(event, group, [...path, index]);
  } else {
    yield invalid(
      path,
      `${event} must be a list, not ${describeValue(groups)}`,
      groups === null ? 'event' : reach(event, 'event'),
    );
  }
}

function* readGroup(event: string, group: unknown, path: JsonPath): Found {
  const wrong = mismatches(GROUP, group, 'a matcher group');
  const matcher = isObject(group) && typeof group.matcher === 'string' ? group.matcher : undefined;
  if (isObject(group) && 'type' in group && !('hooks' in group)) {
    const cause = `a handler stands directly under ${event}, outside a "hooks" list`;
    yield invalid(path, cause, reach(event, 'group'));
    for (const item of readHandler(event, group, path))
      if ('handler' in item) yield { ...item, matcher, inactive: cause };
    return;
  }
  yield* within(path, wrong, reach(event, 'group'));
  if (!isObject(group) || !Array.isArray(group.hooks)) return;
  yield* unknownKeys(group, GROUP_KEYS, path, 'a matcher group');
  for (const [index, value] of group.hooks.entries()) {
    for (const item of readHandler(event, value, [...path, 'hooks', index])) {
      yield 'handler' in item ? { ...item, matcher, inactive: item.inactive ?? wrong[0]?.cause } : item;
    }
  }
}

function* readHandler(event: string, value: unknown, path: JsonPath): Found {
  const wrong = handlerMismatches(value);
  yield* within(path, wrong, reach(event, 'handler'));
  if (!isObject(value)) return;
  const typed = wrong.some(({ path }) => path[0] === 'type') ? { ...value, type: 'command' } : value;
  const keys = Object.keys(keysOf(typed));
  if (typed === value) yield* unknownKeys(value, keys, path, `a ${value.type} handler`);
  const rejected = handlerMismatches(typed).map(({ path }) => path[0]);
  const handler = Object.fromEntries(
    Object.entries(typed).filter(([key]) => keys.includes(key) && !rejected.includes(key)),
  );
  if (handlerMismatches(handler).length > 0) return;
  yield { event, handler: handler as unknown as Handler, path, inactive: wrong[0]?.cause };
}

function unknownKeys(value: JsonObject, known: string[], path: JsonPath, owner: string): WiringFault[] {
  return Object.keys(value)
    .filter((key) => !known.includes(key))
    .map((key) => {
      const cause = `${JSON.stringify(key)} is not a key of ${owner}`;
      return { kind: 'unknown-key', path: [...path, key], cause, voids: 'nothing', known };
    });
}

function reach(event: string, entry: WiringFault['voids']): WiringFault['voids'] {
  return factsOf(event).strict ? 'file' : entry;
}

function within(base: JsonPath, wrong: Mismatch[], voids: WiringFault['voids']): WiringFault[] {
  return wrong.map(({ path, cause }) => invalid([...base, ...path], cause, voids));
}

function invalid(path: JsonPath, cause: string, voids: WiringFault['voids']): WiringFault {
  return { kind: 'invalid', path, cause, voids };
}
