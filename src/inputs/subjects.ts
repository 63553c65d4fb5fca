import { isMcpTool } from '../protocol/tools.ts';
import type { Payload } from '../protocol/types.ts';
import { textAt, withTextAt } from '../support/json/values.ts';
import { remembered } from '../support/remember.ts';
import { projectRelative, withShortPaths } from './paths.ts';
import { eventTemplate, type Slots, toolTemplate } from './payload/templates.ts';
import { withRepeatsUnfolded } from './repeats.ts';
import type { Input, Subject } from './types.ts';

type Kind = Subject['kind'];

/** A file of this name only carries a content or an output, and is itself of no interest. */
const CARRIER = /\/sample\.\w+$/;
const SHOWN_LENGTH = 160;
const MCP_NAMES: Partial<Record<Kind, RegExp>> = {
  command: /^(cmd|script|\w*command)$/i,
  url: /^\w*ur[li]$/i,
  prompt: /^(sql|statement|\w*query|text|message|body|prompt)$/i,
};

/** The subjects that an input names, the most telling first. */
export const subjectsOf = remembered(({ event, fields }: Input): readonly Subject[] => {
  const subjects = Object.entries(slotsIn(event, fields)).flatMap(([kind, path]) => {
    const text = textAt(fields, path);
    return text === undefined ? [] : [{ kind, text } as Subject];
  });
  const rank = ({ kind, text }: Subject): number => (kind === 'path' && CARRIER.test(text) ? 1 : 0);
  return subjects.sort((one, other) => rank(one) - rank(other));
});

export function subjectOf(input: Input): Subject | undefined {
  return subjectsOf(input)[0];
}

/** The input with other text as its subject, or as its subject of that kind. Unchanged if it has no place for one. */
export function withSubject(input: Input, text: string, kind: Kind | undefined = subjectOf(input)?.kind): Input {
  const { event, fields } = input;
  const slots = slotsIn(event, fields);
  const path = kind ? slots[kind] : Object.values(slots)[0];
  if (!path) return input;
  const tool = toolTemplate(toolOf(event, fields.tool_name) ?? '');
  const template = { ...eventTemplate(event).fields, tool_input: tool.input, tool_response: tool.response };
  return { ...input, fields: withTextAt(fields, path.split('.'), text, template) as Input['fields'] };
}

/** Undefined where the event and tool have no place for a subject of this kind. */
export function inputFor(event: string, tool: string | undefined, { kind, text }: Subject): Input | undefined {
  if (!kindsFor(event, tool).includes(kind)) return undefined;
  const tool_name = toolOf(event, tool);
  const notebook = tool_name === 'NotebookEdit' && kind === 'path' && !text.endsWith('.ipynb');
  return withSubject({ event, fields: tool_name ? { tool_name } : {} }, notebook ? `${text}.ipynb` : text, kind);
}

export function kindsFor(event: string, tool: string | undefined): Kind[] {
  return Object.keys(slotsOf(event, tool)) as Kind[];
}

export function sizeOf({ fields }: Input): number {
  return JSON.stringify(withRepeatsUnfolded(fields)).length;
}

/** One line for people. */
export function describeInput(input: Input): string {
  const { tool_name, tool_input, ...others } = input.fields;
  const subject = subjectOf(input);
  const rest = { ...tool_input, ...others };
  const plain = subject?.kind === 'path' ? projectRelative(subject.text) : subject?.text;
  const text = withShortPaths(plain ?? (Object.keys(rest).length > 0 ? JSON.stringify(rest) : ''));
  const cut = text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}… (${text.length} characters)` : text;
  const line = cut.replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1));
  return subject?.kind === 'command' ? line : `${tool_name ?? input.event} ${line}`.trim();
}

export function slotsOf(event: string, given: string | undefined): Slots {
  const tool = toolOf(event, given);
  const { output, ...asked } = (tool && toolTemplate(tool).slots) || {};
  return { ...asked, ...(event === 'PostToolUse' && output && { output }), ...eventTemplate(event).slots };
}

/** Where a payload has what its event is about, such as `tool_input.file_path`. */
export function mainSlotOf({ hook_event_name: event, tool_name: tool }: Payload): string {
  return Object.values(slotsOf(event, tool))[0] ?? '';
}

/** An MCP tool names its parameters as it likes, so those that the call has take the place of the usual ones. */
function slotsIn(event: string, { tool_name: tool, tool_input: given = {} }: Input['fields']): Slots {
  const usual = slotsOf(event, tool);
  if (!tool || !isMcpTool(tool)) return usual;
  const texts = Object.keys(given).filter((key) => typeof given[key] === 'string');
  const own = Object.entries(MCP_NAMES).flatMap(([kind, names]) => {
    const isFilled = textAt({ tool_input: given }, usual[kind as Kind] ?? '') !== undefined;
    const key = isFilled ? undefined : texts.find((one) => names.test(one));
    return key ? [[kind, `tool_input.${key}`]] : [];
  });
  return { ...usual, ...Object.fromEntries(own) };
}

function toolOf(event: string, given: string | undefined): string | undefined {
  const usual = eventTemplate(event).tool;
  return usual && (given ?? usual);
}
