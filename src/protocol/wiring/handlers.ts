import * as v from 'valibot';
import { flag, isObject, type Mismatch, mismatches, objectOf, oneOf, record, text, texts } from '../shapes.ts';
import type { Handler } from '../types.ts';

const common = {
  type: v.string(),
  if: text,
  timeout: v.optional(v.pipe(v.number(), v.gtValue(0))),
  statusMessage: text,
  once: flag,
};
const onFailure = oneOf('continue', 'block');

/** The keys of each type of handler. The client ignores any other. */
export const HANDLER_KEYS: Record<Handler['type'], v.ObjectEntries> = {
  command: {
    ...common,
    command: v.string(),
    args: texts,
    shell: oneOf('bash', 'powershell'),
    onFailure,
    async: flag,
    asyncRewake: flag,
    rewakeMessage: v.optional(v.pipe(v.string(), v.nonEmpty())),
    rewakeSummary: text,
  },
  http: {
    ...common,
    url: v.pipe(v.string(), v.url()),
    headers: v.optional(v.pipe(record, v.record(v.string(), v.string()))),
    allowedEnvVars: texts,
    onFailure,
  },
  prompt: { ...common, prompt: v.string(), model: text, continueOnBlock: flag },
  agent: { ...common, prompt: v.string(), model: text },
  mcp_tool: { ...common, server: v.string(), tool: v.string(), input: v.optional(record), onFailure },
};

export const GROUP_KEYS = ['matcher', 'hooks'];

const TYPED = objectOf({ type: v.picklist(Object.keys(HANDLER_KEYS)) });

/** Why the client rejects an entry of a `hooks` list. */
export function handlerMismatches(value: unknown): Mismatch[] {
  const untyped = mismatches(TYPED, value, 'a handler');
  return untyped.length > 0 ? untyped : mismatches(v.looseObject(keysOf(value)), value, 'a handler');
}

/** The keys that go with a handler's type. None where it has no valid type. */
export function keysOf(value: unknown): v.ObjectEntries {
  const entry = Object.entries(HANDLER_KEYS).find(([type]) => isObject(value) && value.type === type);
  return entry?.[1] ?? {};
}
