import { posix } from 'node:path';
import type { JsonObject } from '../protocol/types.ts';
import { overlay } from '../support/json/values.ts';
import { distinct } from '../support/lists.ts';
import { eventTemplate, toolTemplate } from './payload/templates.ts';
import { subjectOf, withSubject } from './subjects.ts';
import type { Input, Subject } from './types.ts';

export const SUBAGENT = { agent_id: 'a0000000000000001', agent_type: 'general-purpose' };

const inProse = (text: string): string[] => [`${text} It's "done".`, `${text}\n\tSee C:\\docs\\café.\n`];

/** For each kind, the same subject with quotes, new lines and backslashes in it. */
const AWKWARD: Record<Subject['kind'], (text: string) => string[]> = {
  command: (text) => [
    `${text}${/[\n#]|[&;]\s*$/.test(text) ? '\n' : ' && '}echo "it's done"`,
    `${text}\necho done`,
    `${text}\necho 'C:\\docs\\café'`,
  ],
  path: (text) =>
    ['my notes', `it's "new"`].map((folder) => `${posix.dirname(text)}/${folder}/${posix.basename(text)}`),
  url: (text) => [`${text}${text.includes('?') ? '&' : '?'}q="it's"&page=%201`],
  content: inProse,
  prompt: inProse,
  output: inProse,
};

/** The same action with quotes, new lines and backslashes, and with its optional parameters present and absent. */
export function variationsOf(input: Input): Input[] {
  const subject =
    subjectOf(input) ?? subjectOf({ ...input, fields: { ...eventTemplate(input.event).fields, ...input.fields } });
  const hasName = subject && (subject.kind !== 'path' || /.\/[^/]+$/.test(subject.text));
  const awkward = hasName
    ? AWKWARD[subject.kind](subject.text).map((text) => withSubject(input, text, subject.kind))
    : [];
  return [...awkward, ...optionalVariations(input)];
}

/** A call of each tool whose response takes several shapes, in each of them. */
export function responseShapes(event: string, tools: string[]): Input[] {
  const varied = distinct(
    tools.filter((tool) => event === 'PostToolUse' && toolTemplate(tool).responses),
    (tool) => toolTemplate(tool),
  );
  return varied.flatMap((tool_name) =>
    (toolTemplate(tool_name).responses ?? []).map((tool_response) => ({ event, fields: { tool_name, tool_response } })),
  );
}

export function withFields(input: Input, fields: JsonObject): Input {
  return { ...input, fields: overlay(input.fields, fields) };
}

function optionalVariations(input: Input): Input[] {
  const { tool_name, tool_input = {} } = input.fields;
  if (!tool_name) return [];
  const { input: required, optional = [], slots = {} } = toolTemplate(tool_name);
  const isExtra = (key: string): boolean =>
    !(key in required) && !Object.values(slots).includes(`tool_input.${key}`) && optional.some((set) => key in set);
  const extras = Object.entries(Object.assign({}, ...optional)).filter(([key]) => isExtra(key));
  const bare = Object.fromEntries(Object.entries(tool_input).filter(([key]) => !isExtra(key)));
  const full = { ...tool_input, ...Object.fromEntries(extras.filter(([key]) => !(key in tool_input))) };
  return [full, bare]
    .filter((other) => Object.keys(other).length !== Object.keys(tool_input).length)
    .map((other) => ({ ...input, fields: { ...input.fields, tool_input: other } }));
}
