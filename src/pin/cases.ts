import { isDeepStrictEqual } from 'node:util';
import type { RunResult } from '../exec/types.ts';
import { withFolders } from '../inputs/paths.ts';
import { stage } from '../inputs/payload/stage.ts';
import type { Input } from '../inputs/types.ts';
import { COMMON_INPUT } from '../protocol/events.ts';
import type { JsonObject, Verdict } from '../protocol/types.ts';
import type { Case, Expectation, Want } from './types.ts';

const SHARED = [...COMMON_INPUT, 'tool_use_id'];

export function caseOf({ input, want }: Expectation): Case {
  const base = basePayload(input.event);
  const own = Object.entries(payloadOf(input)).filter(([key, value]) => !isDeepStrictEqual(base[key], value));
  return { want, fields: Object.fromEntries(own) };
}

export function basePayload(event: string): JsonObject {
  return Object.fromEntries(Object.entries(payloadOf({ event, fields: {} })).filter(([key]) => SHARED.includes(key)));
}

export function wantOf({ effect, reason, context, reading }: Verdict): Want {
  const addsContext = context !== undefined && reading.kind === 'json';
  if (effect === 'proceed') return addsContext ? 'context' : 'pass';
  // On Stop, context alone keeps the agent going.
  if (effect === 'block' || effect === 'feedback') return addsContext && !reason ? 'context' : 'block';
  return effect;
}

/** A written test sets up no files, branch or transcript, and does not hold a hook to its crashes. */
export function canBeCase({ input, verdict }: RunResult): boolean {
  return !input.scene && !input.transcript && !input.before && !verdict.error;
}

// The placeholders are not the sandbox's own, or it would fill them in when it lays the script.
function payloadOf(input: Input): JsonObject {
  const { payload } = stage(input);
  const transcripts = Object.keys(payload).filter((key) => key.endsWith('transcript_path'));
  const standalone = { ...payload, ...Object.fromEntries(transcripts.map((key) => [key, '/dev/null'])) };
  return withFolders(standalone, { project: '<project>', home: '<home>' });
}
