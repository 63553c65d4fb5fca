import { isDeepStrictEqual } from 'node:util';
import { omitBy } from 'es-toolkit';
import type { RunResult } from '../exec/types.ts';
import { withFolders } from '../inputs/paths.ts';
import { stage } from '../inputs/payload/stage.ts';
import type { Input } from '../inputs/types.ts';
import { COMMON_INPUT } from '../protocol/events.ts';
import { isObject } from '../protocol/shapes.ts';
import type { JsonObject } from '../protocol/types.ts';
import { HOME } from '../sandbox/types.ts';

const SHARED = [...COMMON_INPUT, 'tool_use_id'];
/** A library that checks its payload asks for these, though the hook never names them. */
const BASIC = ['session_id', 'transcript_path', 'cwd', 'permission_mode', 'hook_event_name', 'tool_use_id'];
const ALWAYS = [...SHARED, 'tool_name', 'tool_input', 'stop_hook_active'];
const SUBJECT_KEYS = ['command', 'file_path', 'prompt'];

/** Where a case's set-up puts its transcript. */
export const TRANSCRIPT = `${HOME}/transcript.jsonl`;

/** The fields that a test's cases share. */
export function neededBase(event: string, code: string): JsonObject {
  const fields = Object.entries(basePayload(event));
  return Object.fromEntries(fields.filter(([key]) => BASIC.includes(key) || code.includes(key)));
}

function basePayload(event: string): JsonObject {
  return Object.fromEntries(Object.entries(payloadOf({ event, fields: {} })).filter(([key]) => SHARED.includes(key)));
}

/** The fields in which an input's payload differs from the plain one of its event. */
export function ownFields(input: Input): JsonObject {
  const base = basePayload(input.event);
  return Object.fromEntries(
    Object.entries(payloadOf(input)).filter(([key, value]) => !isDeepStrictEqual(base[key], value)),
  );
}

/** Those of them that the input sets or the hook's code names. The rest, such as a tool's response, only make a row long. */
export function neededFields(input: Input, code: string): JsonObject {
  const fields = Object.entries(ownFields(input));
  const isNeeded = (key: string): boolean => key in input.fields || ALWAYS.includes(key) || code.includes(key);
  // The test in shell cannot join an empty object to its base.
  return Object.fromEntries(fields.filter(([key], index) => index === 0 || isNeeded(key)));
}

/** Those fields, less the texts that the hook neither names nor was seen to test, such as an edit's old text. */
export function fewestFields(fields: JsonObject, code: string, { trace }: RunResult): JsonObject {
  const subjects = trace?.comparisons.map(({ subject }) => subject ?? '').join('\n');
  const isUnused = (value: unknown, key: string): boolean => {
    if (subjects === undefined || ALWAYS.includes(key) || SUBJECT_KEYS.includes(key) || code.includes(key))
      return false;
    const [start = ''] = typeof value === 'string' ? (/[\w ]{4,}/.exec(value) ?? []) : [];
    return typeof value === 'boolean' || (start !== '' && !subjects.includes(start));
  };
  const { tool_input: given } = fields;
  const fewer = { ...omitBy(fields, isUnused), ...(isObject(given) && { tool_input: omitBy(given, isUnused) }) };
  return Object.keys(fewer).length > 0 ? fewer : fields;
}

// The placeholders are not the sandbox's own, or it would fill them in when it lays the script.
function payloadOf(input: Input): JsonObject {
  const { payload } = stage(input);
  const transcript = typeof input.transcript === 'object' ? TRANSCRIPT : '/dev/null';
  const keys = Object.keys(payload).filter((key) => key.endsWith('transcript_path'));
  const standalone = { ...payload, ...Object.fromEntries(keys.map((key) => [key, transcript])) };
  return withFolders(standalone, { project: '<project>', home: '<home>' });
}
