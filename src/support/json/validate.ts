import * as v from 'valibot';
import { didYouMean } from '../text/did-you-mean.ts';
import { UserError } from '../user-error.ts';
import type { JsonDocument } from './document.ts';

/** The version of settings and of corpus files. */
export const FILE_VERSION = 1;
const MISTAKES_SHOWN = 10;
/** valibot alone would take an array for an object. */
const NOT_AN_ARRAY = 'Expected object, got an array.';

/** The document's value, or a `UserError` with a line for each mistake. A newer version is refused as that. */
export function validate<Schema extends v.GenericSchema>(
  document: JsonDocument,
  schema: Schema,
  newest = FILE_VERSION,
): v.InferOutput<Schema> {
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(newest)) }), document.value)) {
    const cause = `This file is of version ${document.value.version}, and this release reads version ${newest}.`;
    throw document.mistake(['version'], `${cause} Upgrade hook-selftests.`);
  }
  if (Array.isArray(document.value)) throw document.mistake([], NOT_AN_ARRAY);
  const result = v.safeParse(schema, document.value, { message: describe });
  if (result.success) return result.output;
  const lines = result.issues.slice(0, MISTAKES_SHOWN).map((issue) => {
    const path = (issue.path ?? []).map(({ key }) => key as string | number);
    return document.mistake(path, issue.message).message;
  });
  throw new UserError(lines.join('\n'));
}

/** An object that has no keys but these. */
export function closedObject<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  const keys = Object.keys(entries);
  return v.strictObject(entries, (issue) => {
    if (issue.expected !== 'never') return describe(issue);
    return `Unknown key ${received(issue)}.${didYouMean(String(issue.input), keys) || ` Known keys: ${keys.join(', ')}.`}`;
  });
}

/** Values by name. */
export function table<Key extends v.GenericSchema<string>, Value extends v.GenericSchema>(
  key: Key,
  value: Value,
): v.GenericSchema<unknown, Record<string, v.InferOutput<Value>>> {
  return v.lazy((input) => (Array.isArray(input) ? v.never(NOT_AN_ARRAY) : v.record(key, value)));
}

/** An optional key, with the description that editors show for it. */
export function optional<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.OptionalSchema<v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)));
}

/** One of these words. `kind` names them in the message: `rule`, `level`. */
export function oneOf<const Words extends readonly string[]>(
  words: Words,
  kind: string,
): v.PicklistSchema<Words, v.ErrorMessage<v.PicklistIssue>> {
  return v.picklist(words, (issue) => {
    const choices = words.length <= 10 ? ` Use one of: ${words.join(', ')}.` : '';
    return `Unknown ${kind} ${received(issue)}.${didYouMean(received(issue).replaceAll('"', ''), words) || choices}`;
  });
}

function describe(issue: v.BaseIssue<unknown>): string {
  if (issue.input === undefined) return `${issue.expected} is missing.`;
  return `Expected ${issue.expected?.toLowerCase()}, got ${received(issue)}.`;
}

function received({ input }: v.BaseIssue<unknown>): string {
  if (typeof input === 'object' && input !== null) return Array.isArray(input) ? 'an array' : 'an object';
  return JSON.stringify(typeof input === 'string' ? input.slice(0, 100) : input);
}
