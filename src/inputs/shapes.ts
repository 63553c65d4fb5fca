import { COMMON_INPUT, factsOf } from '../protocol/events.ts';
import { isObject } from '../protocol/shapes.ts';
import { toolFacts } from '../protocol/tools.ts';
import type { Payload } from '../protocol/types.ts';

/** The fields of `tool_response`, for the tools of which we know them all. */
const RESPONSES: Record<string, string> = {
  Bash: `stdout stderr interrupted isImage noOutputExpected backgroundTaskId backgroundOutputPath backgroundedByUser
    returnCodeInterpretation persistedOutputPath persistedOutputSize dangerouslyDisableSandbox gitOperation`,
  Write: 'type filePath content structuredPatch originalFile userModified gitDiff',
  Edit: 'filePath oldString newString originalFile structuredPatch userModified replaceAll gitDiff',
  Read: 'type file',
  WebFetch: 'bytes code codeText result durationMs url',
};

/** Whether it is certain that no payload of this event has a field, through any of these tools. */
export function neverSent([top = '', key]: string[], event: string, tools: string[]): boolean {
  if (![...COMMON_INPUT, ...factsOf(event).input].includes(top)) return true;
  if (key === undefined || tools.length === 0) return false;
  // A hook for files is often wired for the retired MultiEdit too.
  if (top === 'tool_input' && key === 'edits') return false;
  return tools.every((tool) => fieldsOf(top, tool)?.includes(key) === false);
}

/** A sentence on what the payload has in place of a field. */
export function whereInstead([top = '', key = '']: string[], payload: Payload): string {
  if (top === 'tool_response' && /exit|code|status|success|error/i.test(key))
    return 'PostToolUse comes only after a call that succeeded. For one that failed, wire PostToolUseFailure and read .error.';
  const holder = payload[top];
  const names = isObject(holder) ? Object.keys(holder) : factsOf(payload.hook_event_name).input;
  return `Read what ${isObject(holder) ? `.${top}` : 'this event'} has: ${names.join(', ') || COMMON_INPUT.join(', ')}.`;
}

function fieldsOf(top: string, tool: string): string[] | undefined {
  if (top === 'tool_input') return toolFacts(tool).input;
  return top === 'tool_response' && Object.hasOwn(RESPONSES, tool) ? RESPONSES[tool]?.split(/\s+/) : undefined;
}
