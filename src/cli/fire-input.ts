import { text } from 'node:stream/consumers';
import * as v from 'valibot';
import { payloadFields } from '../inputs/input-schema.ts';
import { inputFor } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { factsOf } from '../protocol/events.ts';
import { describedScene, settingOf } from '../store/scene.ts';
import { parseDocument } from '../support/json/document.ts';
import { table, validate } from '../support/json/validate.ts';
import { overlay } from '../support/json/values.ts';
import { readUtf8 } from '../support/system/read.ts';
import { UserError } from '../support/user-error.ts';
import type { Options } from './options.ts';

const FIELDS = v.pipe(table(v.string(), v.unknown()), payloadFields);

/** The input that the options of `fire` describe. */
export async function fireInput(event: string, options: Options): Promise<Input> {
  const given = options.input === undefined ? {} : await readFields(options.input, event);
  const fields = overlay(given, shortFields(event, options));
  if (fields.tool_name && !factsOf(event).hasTool) {
    throw new UserError(`${event} is not about a tool call. For one, fire PreToolUse or PostToolUse.`);
  }
  if (options.scene === undefined) return { event, fields };
  return { event, fields, ...settingOf(validate(parseDocument(options.scene, '--scene'), describedScene)) };
}

function shortFields(event: string, { bash, 'write-path': path, prompt, tool }: Options): Input['fields'] {
  if ([bash, path, prompt].filter((value) => value !== undefined).length > 1) {
    throw new UserError('Give only one of --bash, --write and --prompt.');
  }
  if (bash !== undefined) return { tool_name: tool ?? 'Bash', tool_input: { command: bash } };
  if (path !== undefined) {
    const call = inputFor('PreToolUse', tool ?? 'Write', { kind: 'path', text: path });
    if (!call) throw new UserError(`--write does not go with --tool ${tool}, which takes no file.`);
    return call.fields;
  }
  if (prompt !== undefined && !factsOf(event).input.includes('prompt')) {
    throw new UserError(`${event} carries no prompt. For one, fire UserPromptSubmit.`);
  }
  return { ...(tool !== undefined && { tool_name: tool }), ...(prompt !== undefined && { prompt }) };
}

async function readFields(file: string, event: string): Promise<Input['fields']> {
  const name = file === '-' ? 'stdin' : file;
  const source = file === '-' ? await text(process.stdin) : readUtf8(file, file);
  if (source === undefined) throw new UserError(`--input: ${file} does not exist.`);
  const document = parseDocument(source, name);
  const { hook_event_name: written = event, ...fields } = validate(document, FIELDS);
  if (written !== event)
    throw document.mistake(['hook_event_name'], `This is a payload of ${written}, not of ${event}.`);
  return fields;
}
