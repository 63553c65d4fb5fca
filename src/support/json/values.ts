import { isObject } from '../../protocol/shapes.ts';
import type { JsonObject, JsonPath } from '../../protocol/types.ts';

/** `over` laid over `base`: objects are merged at every depth, all else is replaced. */
export function overlay(base: JsonObject, over: JsonObject): JsonObject {
  const merged = Object.entries(over).map(([key, value]): [string, unknown] => {
    const under = base[key];
    return [key, isObject(under) && isObject(value) ? overlay(under, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}

/** The value at a list of keys, or at a dotted path such as `tool_response.0.text`. The empty path is the whole. */
export function valueAt(root: unknown, path: JsonPath | string): unknown {
  const keys = typeof path === 'string' ? path.split('.').filter(Boolean) : path;
  return keys.reduce<unknown>((value, key) => (value as JsonObject | undefined)?.[key], root);
}

export function textAt(root: unknown, path: string): string | undefined {
  const found = valueAt(root, path);
  return typeof found === 'string' ? found : undefined;
}

/** A copy with `text` at the path. An array on the way is taken whole from `template`, since arrays do not merge. */
export function withTextAt(value: unknown, [key, ...rest]: string[], text: string, template: unknown): unknown {
  if (key === undefined) return text;
  const inner = (template as JsonObject | undefined)?.[key];
  if (Array.isArray(template)) {
    const items: unknown[] = Array.isArray(value) ? value : template;
    return Object.assign([...items], { [key]: withTextAt(items[Number(key)] ?? inner, rest, text, inner) });
  }
  const object = isObject(value) ? value : {};
  return { ...object, [key]: withTextAt(object[key], rest, text, inner) };
}

/** A copy with `change` applied to every string in it. */
export function mapStrings(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}

/** A copy with a value at the path. What stands in the way is replaced by an object. */
export function withValueAt(root: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const inner = withValueAt(valueAt(root, [key]), rest, value);
  return Array.isArray(root) && /^\d+$/.test(key)
    ? Object.assign([...root], { [key]: inner })
    : { ...(isObject(root) && root), [key]: inner };
}
