import { basename } from 'node:path';
import { factsOf } from '../events.ts';
import { namesOf, toolsReached } from '../tools.ts';
import type { Payload } from '../types.ts';

export type Matcher =
  | { kind: 'all' }
  /** Exact, case-sensitive names. With none, it matches nothing. */
  | { kind: 'names'; names: string[] }
  /** Not anchored. */
  | { kind: 'regex'; regex: RegExp }
  | { kind: 'invalid'; cause: string };

export function parseMatcher(matcher: string | undefined): Matcher {
  if (!matcher || matcher === '*') return { kind: 'all' };
  if (/^[\w|, -]+$/.test(matcher)) {
    return { kind: 'names', names: matcher.split(/[|,]/).flatMap((name) => name.trim() || []) };
  }
  try {
    return { kind: 'regex', regex: new RegExp(matcher) };
  } catch (error) {
    return { kind: 'invalid', cause: (error as Error).message.replace(/^.*: /s, '').toLowerCase() };
  }
}

/** Whether a matcher takes this value of its event's matcher field. */
export function matcherAccepts(event: string, matcher: string | undefined, value: string): boolean {
  const facts = factsOf(event);
  const parsed = parseMatcher(matcher);
  if (!facts.matcher || parsed.kind === 'all') return true;
  if (parsed.kind === 'invalid') return false;
  const names = facts.hasTool ? namesOf(value) : [value];
  return names.some((name) => (parsed.kind === 'names' ? parsed.names.includes(name) : parsed.regex.test(name)));
}

/** What the matchers are tested against: one has to fit. Nothing where they are ignored. */
export function matchedValues(payload: Payload): string[] {
  const field = factsOf(payload.hook_event_name).matcher?.field;
  const value = field && payload[field];
  if (typeof value !== 'string') return [];
  if (field === 'tool_name') return toolsReached(payload);
  return [field === 'file_path' ? basename(value) : value];
}
