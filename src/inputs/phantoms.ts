import { COMMON_INPUT, factsOf } from '../protocol/events.ts';
import { isObject } from '../protocol/shapes.ts';
import type { JsonObject, Payload } from '../protocol/types.ts';
import { valueAt } from '../support/json/values.ts';
import { withoutComments } from '../support/text/comments.ts';
import type { Input } from './types.ts';

/** A name under which a hook may look for the event's data, although the client never puts it there. */
export interface Phantom {
  name: string;
  kind: 'variable' | 'field';
  /** Where the data really is, as a dotted path. */
  real: string;
}

const VARIABLES: [RegExp, string][] = [
  [/^(CLAUDE_)?(HOOK_)?TOOL(_NAME)$|^CLAUDE_TOOL$/, 'tool_name'],
  [/^(CLAUDE_)?(HOOK_)?TOOL_(INPUT|ARGS|ARGUMENTS|PARAMS|PARAMETERS)(_JSON)?$/, 'tool_input'],
  [/^(CLAUDE_)?(HOOK_)?TOOL_(OUTPUT|RESULT|RESPONSE)$/, 'tool_response'],
  [/^(CLAUDE_)?TOOL_(INPUT_|ARG_|PARAM_)?(COMMAND|command)$|^(CLAUDE_(BASH_)?)?COMMAND$/, 'tool_input.command'],
  [/^(CLAUDE_)?TOOL_(INPUT_|ARG_|PARAM_)?(FILE|PATH|FILE_PATH|file_path)$/, 'tool_input.file_path'],
  [/^CLAUDE_(EDITED_|MODIFIED_|CHANGED_)?FILE(S|_?PATHS?)?$|^FILE(_?PATH)?$/, 'tool_input.file_path'],
  [/^(CLAUDE_)?TOOL_(INPUT_|ARG_|PARAM_|FILE_)?(CONTENT|content)$|^CLAUDE_(FILE_)?CONTENT$/, 'tool_input.content'],
  [/^(CLAUDE_)?USER_(PROMPT|MESSAGE|INPUT)$|^CLAUDE_PROMPT$/, 'prompt'],
  [/^(CLAUDE_EVENT_|(CLAUDE_)?HOOK_)(INPUT|DATA|PAYLOAD)$/, ''],
  [/^CLAUDE_NOTIFICATION(_MESSAGE)?$/, 'message'],
  [/^(CLAUDE_)?STOP_HOOK_ACTIVE$/, 'stop_hook_active'],
  [/^CLAUDE_TRANSCRIPT(_PATH)?$/, 'transcript_path'],
];

/** Wrong names by the real path. One in camel case is wrong too. */
const FIELDS: Record<string, string[]> = {
  tool_response: ['tool_output', 'tool_result', 'toolOutput', 'toolResult'],
  tool_input: ['tool_args', 'toolArgs', 'tool_params', 'parameters', 'params', 'arguments', 'input', 'args'],
  tool_name: ['tool'],
  prompt: ['user_prompt', 'userPrompt', 'user_message', 'user_input', 'message'],
  last_assistant_message: ['last_message', 'assistant_message', 'final_message'],
  'tool_input.file_path': ['tool_input.path', 'tool_input.file', 'tool_input.filePath', 'tool_input.filename'],
  'tool_input.command': ['tool_input.cmd'],
  'tool_input.new_string': ['tool_input.new_str', 'tool_input.newString', 'tool_input.new_content'],
};

/** Fields of the tool's input, under the names that hooks look for at the top. */
const LIFTED: Record<string, string> = {
  command: 'command',
  file_path: 'file_path',
  filePath: 'file_path',
  file: 'file_path',
};

/** What the source suggests. A wrong field beside the right one is only a fallback. */
export function suspectsIn(source: string, event: string): Phantom[] {
  const code = withoutComments(source);
  const reads = (path: string): boolean => {
    const name = path.split('.').at(-1);
    return new RegExp(`(?<!\\b(?:os|sys))[."']${name}\\b|[{,]\\s*${name}\\s*[,}]`).test(code);
  };
  const real = [...COMMON_INPUT, ...factsOf(event).input];
  const camelCased = real
    .filter((name) => name !== 'hook_event_name' && name.includes('_'))
    .map((name): [string, string[]] => [name, [name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())]]);
  const renamed = [...Object.entries(FIELDS), ...camelCased]
    .filter(([path]) => real.includes(path.split('.')[0] ?? '') && !reads(path))
    .flatMap(([path, names]) => names.filter(reads).map((name): Phantom => ({ name, kind: 'field', real: path })));
  const lifted = real.includes('tool_input') && !code.includes('tool_input') ? Object.keys(LIFTED).filter(reads) : [];
  return [
    ...variablesIn(code),
    ...renamed,
    ...lifted.map((name): Phantom => ({ name, kind: 'field', real: `tool_input.${LIFTED[name]}` })),
  ];
}

export function variablesIn(code: string): Phantom[] {
  const names = new Set([...code.matchAll(/(?:\$\{?|env\.|["'])([A-Z][A-Za-z_]{3,})\b/g)].map(([, name = '']) => name));
  return [...names].flatMap((name): Phantom[] => {
    const plain = name.replace(/^CLAUDE_CODE_/, 'CLAUDE_').replace(/(PRE_|POST_)?TOOL_?(USE|CALL)_/, 'TOOL_');
    const real = VARIABLES.find(([pattern]) => pattern.test(plain))?.[1];
    const isItsOwn = new RegExp(`(^|[\\s;])${name}=(?!"?\\$\\{?${name}\\b)|\\b(for|read)\\b.* ${name}\\b`, 'm').test(
      code,
    );
    return real === undefined || isItsOwn ? [] : [{ name, kind: 'variable', real }];
  });
}

/** The input with the same data under the wrong names too. `asText` flattens an object, as some hooks expect. */
export function mirrored(input: Input, payload: Payload, phantoms: Phantom[], asText: boolean): Input {
  const fields: JsonObject = { ...input.fields, ...(payload.tool_input && { tool_input: { ...payload.tool_input } }) };
  const env: Record<string, string> = { ...input.scene?.env };
  for (const { name, kind, real } of phantoms) {
    const value = valueAt(payload, real);
    if (value === undefined) continue;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    const [outer = '', inner] = name.split('.');
    const given = asText && real === 'tool_response' ? text : value;
    if (kind === 'variable') env[name] = text;
    else fields[outer] = inner ? { ...(isObject(fields[outer]) && fields[outer]), [inner]: given } : given;
  }
  return { ...input, fields, scene: { ...input.scene, env } };
}
