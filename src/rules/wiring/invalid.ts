import { basename } from 'node:path';
import type { Project } from '../../discover/types.ts';
import { CLIENT_VERSION, EVENT_NAMES, isEventName } from '../../protocol/events.ts';
import { isObject } from '../../protocol/shapes.ts';
import { HANDLER_KEYS } from '../../protocol/wiring/handlers.ts';
import { DROPPED } from '../../protocol/wiring/load.ts';
import type { Severity } from '../../result/types.ts';
import { valueAt } from '../../support/json/values.ts';
import { didYouMean } from '../../support/text/did-you-mean.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { activeHooks } from './active.ts';
import { respelled, suggestEvent } from './event-names.ts';
import { type FoundFault, faultsOf } from './faults.ts';

export const invalid: Rule = {
  id: 'wiring/invalid',
  severity: 'error',
  summary: 'The client drops an entry, or the whole file, without a word.',
  about: `The client reads strict JSON and checks the type of every field. One bad entry under PreToolUse,
PermissionRequest or PreSkillShellCommand makes it ignore the whole file, its \`permissions.deny\` rules included.
Under the other events it drops only that entry. The finding says which.

The same goes for hooks in a place where the client does not look, such as \`.claude/hooks.json\`, and for a key
that a second one of the same name hides.

An event or a type of handler that may only be newer than this tool is a warning.`,
  example: {
    fires: {
      wire: { event: 'PreToolUse', matcher: 'Bash', handler: { command: 'cat >/dev/null', timeout: 0 } },
    },
    mended: { wire: { event: 'PreToolUse', matcher: 'Bash', handler: { command: 'cat >/dev/null', timeout: 10 } } },
  },
  *inspect(project: Project): Iterable<Diagnostic> {
    const faults = faultsOf(project).filter(({ kind }) => kind !== 'unknown-key');
    for (const fault of withoutRepeats(faults)) {
      const severity = severityOf(fault, project);
      yield { ...fault.where, severity, message: messageOf(fault, severity), fix: fault.fix ?? fixOf(fault) };
    }
  },
};

// A missing "hooks" wrapper leaves every event at the top level, and is one fault.
function withoutRepeats(faults: FoundFault[]): FoundFault[] {
  const stray = faults.filter(isStrayEvent).sort((a, b) => Number(b.voids === 'file') - Number(a.voids === 'file'));
  return faults.filter((fault) => !isStrayEvent(fault) || stray.find(({ file }) => file === fault.file) === fault);
}

function isStrayEvent({ path, key }: FoundFault): boolean {
  return path.length === 1 && isEventName(key);
}

function severityOf(fault: FoundFault, project: Project): Severity {
  if (fault.kind === 'unknown-event') return respelled(fault.key, EVENT_NAMES) ? 'error' : 'warning';
  return mayBeNewType(fault) || (fault.kind === 'unread' && isWiredElsewhere(fault, project)) ? 'warning' : 'error';
}

function mayBeNewType({ file, path, key }: FoundFault): boolean {
  const handler = valueAt(file.data, path.slice(0, -1));
  if (key !== 'type' || !isObject(handler) || typeof handler.type !== 'string') return false;
  const hasKnownKeys = ['command', 'prompt', 'url'].some((known) => known in handler);
  return !hasKnownKeys && !didYouMean(handler.type, Object.keys(HANDLER_KEYS));
}

// Such a file is then most likely the source that the settings were made from.
function isWiredElsewhere({ file }: FoundFault, project: Project): boolean {
  const running = activeHooks(project).flatMap(({ script }) => (script ? basename(script.path) : []));
  return project.hooks.some(({ wiring }) => {
    const { command = '', args = [] } = wiring?.in === file ? wiring.handler : {};
    return running.some((name) => [command, ...args].join(' ').includes(name));
  });
}

function messageOf({ kind, cause, voids, file }: FoundFault, severity: Severity): string {
  const client = severity === 'warning' && kind !== 'unread' ? `Claude Code ${CLIENT_VERSION}` : 'The client';
  if (voids !== 'file') return `${client} drops ${DROPPED[voids]}: ${cause}.`;
  if (file.kind !== 'settings') return `${client} loads no hook from this file: ${cause}.`;
  const hasRules = valueAt(file.data, ['permissions']) !== undefined;
  return `${client} ignores the whole file, with every hook${hasRules ? ' and permission rule' : ''} in it: ${cause}.`;
}

function fixOf(fault: FoundFault): string {
  const { kind, key, file, path } = fault;
  const value = valueAt(file.data, path);
  if (kind === 'syntax') return syntaxFix(fault);
  if (kind === 'unknown-event') return suggestEvent(key).trim() || 'Check the name, unless your client is newer.';
  if (isStrayEvent(fault)) return `Put the events inside "hooks": { "hooks": { "${key}": [...] } }.`;
  if (isEventName(key) && String(path) !== `hooks,${key}`) return 'Move it directly into "hooks", or out of the file.';
  if (isObject(value) && Array.isArray(value.hooks))
    return 'Put it in the list of an event: "hooks": { "EVENT": [...] }.';
  if (isObject(value) && 'type' in value)
    return 'Wrap it in a group: { "matcher": "...", "hooks": [{ "type": ... }] }.';
  if (key === 'hooks' && isObject(value) && path.at(-2) === 'hooks') return 'Remove one level of "hooks".';
  if (key === 'type') return typeFix(value);
  if (value === undefined) return missingKeyFix(fault);
  if (value === null) return `Leave "${key}" out.`;
  if (typeof value === 'string' && /^(\d+(\.\d+)?|true|false)$/.test(value)) return `Write ${value} without quotes.`;
  if (key === 'matcher' && Array.isArray(value)) return `Write it as one string: "${value.join('|')}".`;
  if (key === 'timeout') return 'Give a number of seconds above 0, or leave it out.';
  return isObject(value) && /list/.test(fault.cause)
    ? 'Put it in square brackets.'
    : `Give "${key}" a value of that kind.`;
}

function syntaxFix({ file, cause }: FoundFault): string {
  if (file.file.endsWith('.md'))
    return "Mend the YAML. A value that holds quotes or `: ` must be quoted as a whole, with '...'.";
  if (/comma$|comments$/.test(cause)) return 'Remove it.';
  return 'Mend the JSON, and save it as UTF-8.';
}

function typeFix(value: unknown): string {
  const types = Object.keys(HANDLER_KEYS);
  if (typeof value !== 'string') return 'Add "type": "command".';
  return didYouMean(value, types).trim() || `Use one of ${types.join(', ')}.`;
}

function missingKeyFix({ file, path, key }: FoundFault): string {
  const present = Object.keys(valueAt(file.data, path.slice(0, -1)) ?? {});
  const misspelt = present.find((name) => didYouMean(name, [key]));
  return misspelt ? `Rename "${misspelt}" to "${key}".` : `Add "${key}".`;
}
