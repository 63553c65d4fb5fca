import { factsOf, isEventName } from '../events.ts';
import { isObject, type Mismatch } from '../shapes.ts';
import type { JsonObject, JsonPath } from '../types.ts';

/** Settings whose keys are the user's to choose. */
const FREE_FORM = ['env', 'enabledPlugins', 'pluginConfigs', 'extraKnownMarketplaces'];
/** How many keys deep the client looks. */
const DEPTH = 5;

/**
 * What looks like a guard, in a place that the client does not load from. Rather than run without the guard, the
 * client ignores the whole file.
 */
export function strayGuards({ hooks, ...others }: JsonObject): Mismatch[] {
  const outside = Object.entries(others).filter(([key]) => !FREE_FORM.includes(key));
  const inside = Object.entries(isObject(hooks) ? hooks : {});
  return [
    ...outside.flatMap(([key, value]) => [...underKey([key], value, true)]),
    ...inside.flatMap(([key, value]) => [...within(['hooks', key], value, !isEventName(key) && isObject(value))]),
    ...(isGroup(hooks) && 'matcher' in hooks ? [groupAt(['hooks'])] : []),
  ];
}

/** A matcher group counts only `withGroups`: under an event that guards nothing, it is harmless. */
function* underKey(path: JsonPath, value: unknown, withGroups: boolean): Generator<Mismatch> {
  const key = String(path.at(-1));
  if (!factsOf(key).strict) yield* within(path, value, withGroups && !isEventName(key));
  else if (value !== null && !(Array.isArray(value) && value.length === 0)) {
    const place = path.length === 1 ? 'at the top level' : `in ${path.slice(0, -1).join('.')}`;
    yield { path, cause: `${key} stands ${place}, not directly in "hooks"` };
  }
}

function* within(path: JsonPath, value: unknown, withGroups: boolean): Generator<Mismatch> {
  if (withGroups && isGroup(value)) return yield groupAt(path);
  if (path.length > 2 * DEPTH || path.filter((key) => typeof key === 'string').length >= DEPTH) return;
  if (Array.isArray(value))
    for (const [index, item] of value.entries()) yield* within([...path, index], item, withGroups);
  if (isObject(value))
    for (const [key, item] of Object.entries(value)) yield* underKey([...path, key], item, withGroups);
}

function isGroup(value: unknown): value is JsonObject {
  return isObject(value) && Array.isArray(value.hooks) && value.hooks.length > 0;
}

function groupAt(path: JsonPath): Mismatch {
  return { path, cause: `${path.join('.')} holds handlers, but is not in the list of an event in "hooks"` };
}
