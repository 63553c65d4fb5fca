import { applyEdits, modify } from 'jsonc-parser';
import { isObject } from '../protocol/shapes.ts';
import { loadWiring } from '../protocol/wiring/load.ts';
import { parseDocument } from '../support/json/document.ts';
import { UserError } from '../support/user-error.ts';
import type { Recipe } from './kinds.ts';

/** The settings with one more hook, in their own indentation and line ends. */
export function addWiring(before: string | undefined, file: string, recipe: Recipe, command: string): string {
  const { event, matcher, handler } = recipe;
  const bom = before?.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = before?.slice(bom.length).trim() ? before.slice(bom.length) : '{}\n';
  const { value } = parseDocument(text, file);
  const { handlers, faults } = loadWiring(value, 'settings');
  const inTheWay = faults.find(({ voids, path }) => voids === 'file' || (voids === 'event' && isAbove(path, event)));
  const cause = inTheWay?.cause ?? (isStrictJson(text) ? undefined : 'it has comments or trailing commas');
  if (cause) throw new UserError(`${file}: the client would not load a new hook from it: ${cause}. Mend that first.`);
  if (handlers.some((wired) => wired.event === event && wired.handler.command === command)) return bom + text;

  const group = { matcher, hooks: [{ type: 'command', command, ...handler }] };
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: '\n' };
  return bom + applyEdits(text, modify(text, ['hooks', event, -1], group, { formattingOptions }));
}

function isAbove(path: unknown[], event: string): boolean {
  return path.every((step, index) => step === ['hooks', event][index]);
}

function isStrictJson(text: string): boolean {
  try {
    return isObject(JSON.parse(text));
  } catch {
    return false;
  }
}
