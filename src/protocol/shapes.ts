import * as v from 'valibot';
import type { JsonObject, JsonPath } from './types.ts';

export const text = v.optional(v.string());
export const flag = v.optional(v.boolean());
export const texts = v.optional(v.array(v.string()));
export const anything = v.optional(v.unknown());
/** Valibot's own object schemas let a list through. */
export const record = v.custom<JsonObject>(isObject, 'an object');

export function oneOf(...values: string[]): v.GenericSchema {
  return v.optional(v.picklist(values));
}

export function objectOf(entries: v.ObjectEntries): v.GenericSchema {
  return v.pipe(record, v.looseObject(entries));
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export interface Mismatch {
  path: JsonPath;
  /** Such as `timeout must be a number, not "10"`. */
  cause: string;
}

/** Every way in which a value fails a schema. `name` is what to call the value as a whole. */
export function mismatches(schema: v.GenericSchema, value: unknown, name: string): Mismatch[] {
  const { issues = [] } = v.safeParse(schema, value);
  return issues.map((issue) => {
    const path = (issue.path ?? []).map(({ key }) => key as string | number);
    const subject = path.join('.') || name;
    if (issue.input === undefined)
      return { path, cause: `${subject} is missing${path.length === 1 ? ` from ${name}` : ''}` };
    return { path, cause: `${subject} must be ${expectation(issue)}, not ${describeValue(issue.input)}` };
  });
}

export function describeValue(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (isObject(value)) return 'an object';
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 60)) : String(value);
}

const KINDS: Record<string, string> = {
  string: 'a string',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  gt_value: 'above 0',
  integer: 'a whole number',
  non_empty: 'some text',
  url: 'a URL',
};

function expectation({ type, expected, message }: v.BaseIssue<unknown>): string {
  return (
    KINDS[type] ??
    expected
      ?.replace(/^\(|\)$/g, '')
      .replaceAll(' | ', ' or ')
      .replace('unknown', message) ??
    message
  );
}

/** The object that a text is the JSON of, if it is one. */
export function objectIn(source: string): JsonObject | undefined {
  const trimmed = source.trim();
  try {
    return trimmed.startsWith('{') ? JSON.parse(trimmed) : undefined;
  } catch {
    return undefined;
  }
}
