import { basename } from 'node:path';
import type { Fault } from '../types.ts';
import type { Document } from './document.ts';
import type { Site } from './sites.ts';

/** A fault that does not show in a file's data, but in its text or its place. */
export type TextFault = Omit<Fault, 'place'> & { offset: number };

/** Why the client takes no hook from this file, whatever its data. */
export function faultOfWhole(site: Site, source: string, document: Document): TextFault | undefined {
  const whole = { path: [], voids: 'file', offset: document.offsetOf(['hooks'], 'key') } satisfies Partial<TextFault>;
  if (site.unread) {
    const fix = 'Move these hooks into .claude/settings.json.';
    return { ...whole, kind: 'unread', cause: `${basename(site.path)} is read only in a plugin`, fix };
  }
  if (site.kind === 'agent' && site.pluginRoot) {
    const fix = "Move them into the plugin's hooks/hooks.json, or the agent into .claude/agents.";
    return { ...whole, kind: 'unread', cause: 'an agent in a plugin cannot have hooks', fix };
  }
  if (site.conflicts) {
    const fix = 'Remove "strict": false, or move these hooks into the plugin.';
    const cause = 'an entry with "strict": false cannot have hooks when the plugin has a plugin.json';
    return { ...whole, kind: 'invalid', cause, fix };
  }
  if (document.syntaxError) return { ...whole, kind: 'syntax', ...document.syntaxError };
  if (site.kind !== 'plugin' || !source.startsWith('\uFEFF')) return undefined;
  const fix = 'Save it as UTF-8 without one.';
  return { ...whole, kind: 'syntax', offset: 0, cause: 'it starts with a byte order mark', fix };
}

export function hiddenKeys({ hidden = [] }: Document): TextFault[] {
  return hidden.map(({ path, offset }) => ({
    kind: 'syntax',
    path,
    offset,
    voids: 'event',
    cause: `"${path.at(-1)}" stands there twice, and only the last one counts`,
    fix: 'Merge the two.',
  }));
}
