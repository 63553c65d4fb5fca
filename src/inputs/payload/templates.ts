import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { packageFile } from '../../package-files.ts';
import { isMcpTool } from '../../protocol/tools.ts';
import type { JsonObject } from '../../protocol/types.ts';
import { mapStrings } from '../../support/json/values.ts';
import type { Subject } from '../types.ts';

/** Where each kind of subject stands in a payload, as a dotted path. */
export type Slots = Partial<Record<Subject['kind'], string>>;

export interface EventTemplate {
  /** How far the session has come, which decides the common fields. */
  during: 'start' | 'prompt' | 'turn';
  /** The usual tool, for an event that has one. */
  tool?: string;
  fields: JsonObject;
  slots?: Slots;
  /** Other real forms of the event, laid over `fields`. */
  variants?: JsonObject[];
}

export interface ToolTemplate {
  input: JsonObject;
  /** Sets of optional parameters. */
  optional?: JsonObject[];
  response?: unknown;
  /** Other real shapes of the response. */
  responses?: unknown[];
  error?: string;
  slots?: Slots;
}

const events = readTemplates<EventTemplate>('events');
const tools = readTemplates<ToolTemplate>('tools');
const files = readTemplates<string>('files');

export function eventTemplate(event: string): EventTemplate {
  return events.get(event) ?? { during: 'prompt', fields: {} };
}

export function toolTemplate(tool: string): ToolTemplate {
  return tools.get(isMcpTool(tool) ? 'mcp__' : tool) ?? { input: {} };
}

/** A few lines that are valid in a file of this name. Versions differ in one line. */
export function sampleText(path: string, version: number): string {
  const extension = posix.extname(path).slice(1).toLowerCase();
  const [, text = '# The count is {n}.\n'] = [...files].find(([names]) => names.split(' ').includes(extension)) ?? [];
  return text.replace('{n}', String(version));
}

/** Fills each `{name}` of a template from `values`. One that stands alone keeps the type of its value. */
export function fill(template: unknown, values: JsonObject): unknown {
  return mapStrings(template, (text) =>
    /^\{\w+\}$/.test(text) ? values[text.slice(1, -1)] : text.replace(/\{(\w+)\}/g, (_, name) => String(values[name])),
  );
}

function readTemplates<T>(name: string): Map<string, T> {
  return new Map(Object.entries<T>(JSON.parse(readFileSync(packageFile(`corpus/payloads/${name}.json`), 'utf8'))));
}

/** A value for a variable or a line of settings. The host is one that never resolves. */
export function sampleSetting(name: string): string {
  return /(URL|URI|ENDPOINT|BASE|WEBHOOK)$/i.test(name) ? 'https://service.invalid/sample' : '1';
}
