import * as v from 'valibot';
import { EVENT_NAMES, EVENTS, factsOf } from '../events.ts';
import { flag, isObject, mismatches, objectIn, oneOf, record, text } from '../shapes.ts';
import type { JsonObject, Reading } from '../types.ts';

/** The top-level keys of an answer. The client ignores any other. */
export const COMMON_OUTPUT = {
  continue: flag,
  suppressOutput: flag,
  stopReason: text,
  decision: oneOf('approve', 'block'),
  reason: text,
  systemMessage: text,
  terminalSequence: text,
  hookSpecificOutput: v.optional(record),
};

const ANSWER = v.looseObject(COMMON_OUTPUT);

/** How the client takes what a hook printed. */
export function readStdout(stdout: string): Reading {
  const trimmed = stdout.trim();
  if (!trimmed) return { kind: 'empty' };
  if (!trimmed.startsWith('{')) return { kind: 'text', text: trimmed };
  let json: JsonObject;
  try {
    json = JSON.parse(trimmed);
  } catch (error) {
    if (!trimmed.endsWith('}') || isJsonLog(trimmed)) return { kind: 'text', text: trimmed };
    return { kind: 'unparsable', cause: (error as Error).message };
  }
  const cause = whyInvalid(json);
  return cause ? { kind: 'invalid', json, cause } : { kind: 'json', json };
}

/** With `{"async": true}` a hook sends itself to the background. */
export function asksForBackground(stdout: string): boolean {
  const [firstLine = ''] = stdout.split('\n', 1);
  return [firstLine, stdout].some((candidate) => objectIn(candidate)?.async === true);
}

function whyInvalid(json: JsonObject): string | undefined {
  const [mismatch] = mismatches(ANSWER, json, 'the answer');
  if (mismatch || !isObject(json.hookSpecificOutput)) return mismatch?.cause;
  const name = json.hookSpecificOutput.hookEventName;
  if (name === undefined) return 'hookSpecificOutput.hookEventName is missing';
  const named = EVENT_NAMES.find((event) => event === name);
  if (!named) return `hookSpecificOutput.hookEventName names no event: ${JSON.stringify(name)}`;
  if (!EVENTS[named].output) return `${named} takes no hookSpecificOutput`;
  const schema = v.looseObject({ hookSpecificOutput: v.looseObject(factsOf(named).output ?? {}) });
  return mismatches(schema, json, 'the answer')[0]?.cause;
}

/** One object a line, and none of them a valid answer. */
function isJsonLog(output: string): boolean {
  return output
    .split('\n')
    .filter((line) => line.trim())
    .every((line) => {
      const json = objectIn(line);
      return json && (!Object.keys(COMMON_OUTPUT).some((key) => key in json) || whyInvalid(json));
    });
}
