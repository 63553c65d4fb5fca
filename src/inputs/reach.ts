import { homedir } from 'node:os';
import type { Wiring } from '../discover/types.ts';
import { whyNotFired } from '../protocol/matching/fires.ts';
import { isObject } from '../protocol/shapes.ts';
import { isMcpTool, mayTake, TOOL_NAMES } from '../protocol/tools.ts';
import type { JsonObject, Payload } from '../protocol/types.ts';
import { HOME, PROJECT } from '../sandbox/types.ts';
import { withFolders } from './paths.ts';
import { stage } from './payload/stage.ts';
import { eventTemplate } from './payload/templates.ts';
import type { Input } from './types.ts';

/** The input gets past the handler's event, matcher and `if`. */
export function reaches(input: Input, wiring: Wiring): boolean {
  const { payload } = stage({ ...input, transcript: 'missing' });
  return input.event === wiring.event && !whyUnreached(wiring, payload);
}

/** The client checks a call before any hook sees it. A self-test does not, and may send a broken one on purpose. */
export function isSendable({ event, fields }: Input): boolean {
  const { tool_name: tool = eventTemplate(event).tool, tool_input: given = {} } = fields;
  if (!isObject(given) || !hasTypesOf(eventTemplate(event).fields, fields)) return false;
  if (tool === undefined || isMcpTool(tool)) return true;
  const usual = stage({ event, fields: { tool_name: tool }, transcript: 'missing' }).payload.tool_input ?? {};
  return TOOL_NAMES.includes(tool) && mayTake(tool, given) && hasTypesOf(usual, given);
}

function hasTypesOf(usual: JsonObject, given: JsonObject): boolean {
  return Object.entries(given).every(([key, value]) => !(key in usual) || typeof value === typeof usual[key]);
}

/** Why the client would not start the hook for a payload. A rule that names a real path needs the placeholders filled. */
export function whyUnreached(wiring: Wiring, payload: Payload): string | undefined {
  if (!/\((\/\/|~\/)/.test(wiring.handler.if ?? ''))
    return whyNotFired(wiring, payload, { project: PROJECT, home: HOME });
  const folders = { project: wiring.projectDir, home: homedir() };
  return whyNotFired(wiring, withFolders(payload, folders), folders);
}
