import { EVENT_NAMES, isEventName } from '../../protocol/events.ts';
import { isObject } from '../../protocol/shapes.ts';
import type { JsonObject } from '../../protocol/types.ts';
import { HANDLER_KEYS } from '../../protocol/wiring/handlers.ts';
import { respelled } from '../../rules/wiring/event-names.ts';
import { type FoundFault, faultsOf } from '../../rules/wiring/faults.ts';
import { valueAt } from '../../support/json/values.ts';
import { distinct } from '../../support/lists.ts';
import { didYouMean } from '../../support/text/did-you-mean.ts';
import type { Edit } from '../../support/text/spans.ts';
import type { Mend, Problem } from '../types.ts';
import { INNER, WiringEditor } from '../wiring/editor.ts';
import { commentsAsKey, withoutTrailingCommas } from '../wiring/strict-json.ts';
import { isYaml } from '../wiring/tree.ts';

/** A fault of a wiring file, with the value that it is about and the object around that. */
interface Entry extends FoundFault {
  value: unknown;
  owner: JsonObject;
  editor: WiringEditor;
}

type Remedy = (entry: Entry) => [description: string, ...edits: Edit[]] | undefined;

const REMEDIES: Remedy[] = [strictJson, eventsInHooks, rightName, rightShape, rightType, rightLevel];

/** What the client drops or ignores in a wiring file. One finding stands for all faults with its cause. */
export function* soundEntries({ finding, project, hook }: Problem): Iterable<Mend> {
  const faults = faultsOf(project).filter(
    ({ where, file }) => where.cause === finding.cause && where.hook === hook && file.file === finding.file,
  );
  const [first] = faults;
  if (!first) return;
  const editor = new WiringEditor(first.file);
  const remedies = faults.map((fault) => {
    const owner = valueAt(fault.file.data, fault.path.slice(0, -1));
    const entry = {
      ...fault,
      editor,
      value: valueAt(fault.file.data, fault.path),
      owner: isObject(owner) ? owner : {},
    };
    return REMEDIES.reduce<ReturnType<Remedy>>((found, remedy) => found ?? remedy(entry), undefined);
  });
  const [description] = remedies[0] ?? [];
  const edits = distinct(remedies.flatMap((remedy) => (remedy?.slice(1) ?? []) as Edit[]));
  if (description && !remedies.includes(undefined))
    yield { description, change: editor.change(...edits), effect: first.voids === 'nothing' ? undefined : 'revives' };
}

export function* seconds({ hook }: Problem): Iterable<Mend> {
  const { timeout } = hook?.wiring?.handler ?? {};
  if (!hook?.wiring || !timeout) return;
  const editor = new WiringEditor(hook.wiring.in);
  const change = editor.change(editor.set([...hook.wiring.path, 'timeout'], timeout / 1000));
  yield { description: 'Give the timeout in seconds', change };
}

function strictJson({ kind, file, cause }: Entry): ReturnType<Remedy> {
  if (kind !== 'syntax' || isYaml(file)) return undefined;
  if (cause.includes('byte order mark')) return ['Remove the byte order mark', { start: 0, end: 1, text: '' }];
  if (cause.includes('trailing comma')) return ['Remove the trailing comma', ...withoutTrailingCommas(file.source)];
  return cause.includes('no comments') ? ['Keep the comments under the key "//"', ...commentsAsKey(file)] : undefined;
}

function eventsInHooks({ path, key, owner, file, editor }: Entry): ReturnType<Remedy> {
  if (path.length === 1 && isEventName(key) && !('hooks' in owner)) {
    const events = Object.keys(owner).filter(isEventName);
    return [
      'Put the events inside "hooks"',
      editor.nest(
        events.map((event) => [event]),
        'hooks',
      ),
    ];
  }
  const isDoubled = path[0] === 'hooks' && String(Object.keys(valueAt(file.data, ['hooks']) ?? {})) === 'hooks';
  return isDoubled ? ['Remove one level of "hooks"', editor.lift(['hooks'], ['hooks', 'hooks'])] : undefined;
}

function rightName({ kind, path, key, known = [], value, owner, editor }: Entry): ReturnType<Remedy> {
  const [, unit] = /^timeout[_-]?(ms|millis|milliseconds|s|secs?|seconds)$/i.exec(key) ?? [];
  if (unit && known.includes('timeout') && typeof value === 'number' && !('timeout' in owner)) {
    const inSeconds = /^m/i.test(unit) ? value / 1000 : value;
    return ['Give "timeout", in seconds', editor.rename(path, 'timeout'), editor.set(path, inSeconds)];
  }
  if (kind === 'invalid' && value === undefined) {
    const misspelt = Object.keys(owner).find((name) => !(name in HANDLER_KEYS.command) && isSlipOf(name, key));
    return misspelt
      ? [`Rename "${misspelt}" to "${key}"`, editor.rename([...path.slice(0, -1), misspelt], key)]
      : undefined;
  }
  const meant = kind === 'unknown-event' ? respelled(key, EVENT_NAMES) : known.find((name) => isSlipOf(key, name));
  return meant && !(meant in owner) ? [`Rename "${key}" to "${meant}"`, editor.rename(path, meant)] : undefined;
}

/** A short word is near too many others. */
function isSlipOf(written: string, name: string): boolean {
  return (
    respelled(written, [name]) !== undefined ||
    (name.length > 4 && written.length > 4 && didYouMean(written, [name]) !== '')
  );
}

function rightShape({ kind, path, key, value, editor }: Entry): ReturnType<Remedy> {
  if (kind !== 'invalid') return undefined;
  const [parent] = path.slice(-2);
  const isHandler = isObject(value) && 'type' in value && !('hooks' in value);
  const isInEvent = isEventName(String(parent));
  if (isInEvent && isHandler && !('matcher' in value))
    return ['Put the handler in a group', editor.wrap(path, { hooks: [INNER] })];
  if (isInEvent && isHandler) {
    const own = Object.keys(value).filter((name) => name !== 'matcher');
    return [
      'Put the handler in a "hooks" list',
      editor.nest(
        own.map((name) => [...path, name]),
        'hooks',
        true,
      ),
    ];
  }
  const handler = { type: 'command', command: INNER };
  if (typeof value === 'string' && isInEvent)
    return ['Make the command a handler', editor.wrap(path, { hooks: [handler] })];
  if (typeof value === 'string' && parent === 'hooks' && /^\d+$/.test(key))
    return ['Make the command a handler', editor.wrap(path, handler)];
  const needsList = (isEventName(key) && parent === 'hooks') || (key === 'hooks' && isHandler);
  const isEntry = isObject(value) || (typeof value === 'string' && value !== '');
  return needsList && isEntry ? ['Put it in a list', editor.wrap(path, [INNER])] : undefined;
}

function rightType({ kind, path, key, value, owner, editor }: Entry): ReturnType<Remedy> {
  if (kind !== 'invalid') return undefined;
  if (key === 'type' && value === undefined && 'command' in owner)
    return ['Add "type": "command"', editor.addBefore([...path.slice(0, -1), 'command'], 'type', 'command')];
  const type = key === 'type' && typeof value === 'string' && respelled(value, Object.keys(HANDLER_KEYS));
  if (type) return [`Write "${type}"`, editor.set(path, type)];
  if (value === null && /^(matcher|if|timeout)$/.test(key)) return [`Leave "${key}" out`, editor.remove(path)];
  if (typeof value === 'string' && /^([1-9]\d*(\.\d+)?|true|false)$/.test(value) && path[0] === 'hooks')
    return [`Write ${value} without quotes`, editor.set(path, JSON.parse(value))];
  const isNames =
    key === 'matcher' && Array.isArray(value) && value.length > 0 && value.every((name) => typeof name === 'string');
  return isNames ? ['Write the matcher as one text', editor.set(path, value.join('|'))] : undefined;
}

/** A handler's key on its group, or the matcher on the group's only handler. */
function rightLevel({ kind, path, key, value, owner, file, editor }: Entry): ReturnType<Remedy> {
  if (kind !== 'unknown-key') return undefined;
  const handlers = Array.isArray(owner.hooks) && /^(timeout|if|statusMessage)$/.test(key) ? owner.hooks : [];
  if (handlers.length > 0 && handlers.every((one) => isObject(one) && 'type' in one && !(key in one))) {
    const added = handlers.map((_, index) =>
      editor.addBefore([...path.slice(0, -1), 'hooks', index, 'type'], key, value),
    );
    return [`Move "${key}" into the handlers`, editor.remove(path), ...added];
  }
  const group = valueAt(file.data, path.slice(0, -3));
  const isOnlyOne = isObject(group) && !('matcher' in group) && Array.isArray(group.hooks) && group.hooks.length === 1;
  if (key !== 'matcher' || !isOnlyOne) return undefined;
  return ['Move "matcher" up to the group', editor.remove(path), editor.addBefore(path.slice(0, -2), key, value)];
}
