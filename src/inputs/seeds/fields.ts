import { isMcpTool } from '../../protocol/tools.ts';
import { distinct, interleave } from '../../support/lists.ts';
import { eventTemplate, toolTemplate } from '../payload/templates.ts';
import { plainInput } from '../plain.ts';
import { subjectOf } from '../subjects.ts';
import type { Input } from '../types.ts';
import { withFields } from '../variations.ts';
import type { Clue } from './clues.ts';

/** Fields that hold a name of the user's choosing. */
const NAMES = [
  'subagent_type',
  'skill',
  'agent_type',
  'command_name',
  'mcp_server_name',
  'to_model',
  'teammate_name',
  'name',
  'server',
];
const KEY = String.raw`(?:\??\.get\(["']|\??\.(?!get\b)|\[["':]|\{)(\w+)`;

/** Inputs in which a field that holds a name, and that the code reads, has one of the words that the code looks for. */
export function fieldSeeds(event: string, tools: (string | undefined)[], clues: Clue[], code: string): Input[] {
  const words = interleave(clues.filter(({ weight }) => weight > 1).map(({ samples }) => samples));
  const names = words.filter((word) => /^\w[\w:.-]+$/.test(word));
  const isRead = (field: string): boolean => NAMES.includes(field) && new RegExp(`[."']${field}\\b`).test(code);
  const lists = tools.flatMap((tool) => {
    const plain = plainInput(event, tool);
    const parameters = Object.keys(tool ? toolTemplate(tool).input : {}).filter(isRead);
    const fields = Object.keys(eventTemplate(event).fields).filter(isRead);
    return [
      ...parameters.map((key) => names.map((name) => withFields(plain, { tool_input: { [key]: name } }))),
      ...fields.map((key) => names.map((name) => withFields(plain, { [key]: name }))),
    ];
  });
  return interleave(lists);
}

/** Only the hook's code says what an MCP tool's parameters are called. The subject goes into all that it names. */
export function inNamedFields(input: Input, code: string): Input {
  const subject = subjectOf(input);
  if (!subject || subject.kind === 'output' || !isMcpTool(input.fields.tool_name ?? '')) return input;
  const aliases = [...code.matchAll(/\b(\w+)\s*=[^=\n]*tool_input\b(?!["'\]]*(?:\??\.|\[))/g)].map(
    ([, alias]) => alias,
  );
  const owner = `\\b(?:${['tool_input', 'toolInput', ...aliases].join('|')})\\b(?:["'][^\\n]{0,6}?[\\])}])?`;
  const read = [...code.matchAll(new RegExp(owner + KEY, 'g'))].map(([, key]) => key);
  const unpacked = /\{([\w\s,='"]+)\}\s*=[^=\n]*tool_input/.exec(code)?.[1]?.match(/\w+/g) ?? [];
  const keys = distinct([...read, ...unpacked]);
  return withFields(input, { tool_input: Object.fromEntries(keys.map((key) => [key, subject.text])) });
}
