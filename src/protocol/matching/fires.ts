import { factsOf } from '../events.ts';
import { namesOf, toolFacts, toolsReached } from '../tools.ts';
import type { Folders, Handler, Payload } from '../types.ts';
import { conditionHolds, parseCondition } from './condition.ts';
import { matchedValues, matcherAccepts, parseMatcher } from './matcher.ts';

/** Why the client does not start a handler for this payload. Undefined where it does. */
export function whyNotFired(
  { matcher, handler }: { matcher?: string; handler: Handler },
  payload: Payload,
  folders: Folders,
): string | undefined {
  const event = payload.hook_event_name;
  if (factsOf(event).unsupported?.includes(handler.type)) return `the client runs no ${handler.type} hooks on ${event}`;
  const values = matchedValues(payload);
  if (matcher && values[0] !== undefined && !values.some((value) => matcherAccepts(event, matcher, value))) {
    return matcherMiss(matcher, values[0]);
  }
  return handler.if ? conditionMiss(handler.if, payload, folders) : undefined;
}

function matcherMiss(matcher: string, value: string): string {
  const parsed = parseMatcher(matcher);
  const subject = `its matcher ${JSON.stringify(matcher)}`;
  if (parsed.kind === 'invalid') return `${subject} is not a valid regular expression (${parsed.cause})`;
  const miss = `${subject} does not match ${JSON.stringify(value)}`;
  if (parsed.kind !== 'names') {
    return matcher.startsWith(`${value}(`)
      ? `${miss}: a matcher sees only the name, and arguments belong in "if"`
      : miss;
  }
  if (parsed.names.some((name) => name.toLowerCase() === value.toLowerCase())) return `${miss}: case matters`;
  if (parsed.names.some((name) => name.split(' ').includes(value))) return `${miss}: names are separated by | or ,`;
  return parsed.names.some((name) => value.includes(name)) ? `${miss}: a plain name must match the whole of it` : miss;
}

function conditionMiss(rule: string, payload: Payload, folders: Folders): string | undefined {
  const { hook_event_name: event, tool_name: tool = '' } = payload;
  const subject = `its "if" rule ${JSON.stringify(rule)}`;
  if (!factsOf(event).hasTool) return `${subject} can never hold: ${event} is not about a tool call`;
  const condition = parseCondition(rule);
  if (conditionHolds(condition, payload, folders)) return undefined;
  if (/\)\s*[|,]+\s*\w+\(|^\w+\s*[|,]/.test(rule)) return `${subject} is read as one rule: "if" takes no list`;
  if (!/^[\w-]+$/.test(condition.tool)) return `${subject} is not of the form Tool or Tool(pattern)`;
  if (!toolsReached(payload).flatMap(namesOf).includes(condition.tool))
    return `${subject} is for the tool ${condition.tool}, not ${tool}`;
  const kind = toolFacts(tool).subject?.kind;
  return kind ? `${subject} does not match this ${kind}` : `${subject} can never hold: ${tool} takes no pattern there`;
}
