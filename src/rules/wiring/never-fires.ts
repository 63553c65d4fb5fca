import type { Project, WiredHook } from '../../discover/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { parseMatcher } from '../../protocol/matching/matcher.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { activeHooks, firstOfGroups, matcherPath } from './active.ts';
import { deadCondition } from './dead-condition.ts';
import { deadAlternatives } from './dead-matcher.ts';

const IN_PART = 'Part of this matcher matches nothing';

export const neverFires: Rule = {
  id: 'wiring/never-fires',
  severity: 'error',
  summary: 'The matcher or the `if` rule can match nothing.',
  about: `A matcher sees one name, such as the tool's, and is case-sensitive. Made of letters, digits, \`|\` and commas, it is
a list of whole names; otherwise it is a regular expression. \`if\` holds exactly one permission rule, and keeps a
hook from ever running on an event without a tool. Some events, such as SessionStart, do not run every type of handler.

A name that is merely unknown to this tool is a warning, and one dead name in a list that has live ones is a note.
The names of MCP tools are never doubted.`,
  example: {
    fires: { wire: { event: 'PostToolUse', matcher: 'Edit Write', handler: { command: 'cat >/dev/null' } } },
    mended: { wire: { event: 'PostToolUse', matcher: 'Edit|Write', handler: { command: 'cat >/dev/null' } } },
  },
  *inspect(project: Project): Iterable<Diagnostic> {
    for (const hook of firstOfGroups(project)) yield* matcherFaults(hook);
    for (const hook of activeHooks(project)) yield* [...typeFaults(hook), ...conditionFaults(hook)];
  },
};

function* matcherFaults(hook: WiredHook): Iterable<Diagnostic> {
  const { matcher = '', event, in: file } = hook.wiring;
  const alternatives = deadAlternatives(matcher, event);
  const dead = alternatives.filter((alternative) => alternative !== undefined);
  if (dead.length === 0) return;
  const isPartly = dead.length < alternatives.length;
  const certain = dead.every((alternative) => alternative.certain);
  const inPart =
    matcher.includes('||') && parseMatcher(matcher).kind === 'regex'
      ? `The empty alternative in || matches everything, and ${IN_PART.toLowerCase()}`
      : IN_PART;
  const outcome = isPartly ? inPart : `This matcher ${never(certain)} matches`;
  yield {
    hook,
    cause: 'matcher',
    severity: isPartly ? 'note' : certain ? 'error' : 'warning',
    place: file.placeOf(matcherPath(hook.wiring)),
    message: `${outcome}: ${[...new Set(dead.map(({ why }) => why))].join('; ')}.`,
    fix: [...new Set(dead.map(({ fix }) => fix))].join(' '),
  };
}

function* typeFaults(hook: WiredHook): Iterable<Diagnostic> {
  const { event, handler, in: file, path } = hook.wiring;
  if (!factsOf(event).unsupported?.includes(handler.type)) return;
  yield {
    hook,
    cause: 'type',
    place: file.placeOf([...path, 'type']),
    message: `The client runs no ${handler.type} handler on ${event}.`,
    fix: 'Use a command handler there.',
  };
}

function* conditionFaults(hook: WiredHook): Iterable<Diagnostic> {
  const { matcher = '', event, in: file, path } = hook.wiring;
  const alternatives = deadAlternatives(matcher, event);
  const isMatcherDead = alternatives.length > 0 && !alternatives.includes(undefined);
  const dead = isMatcherDead ? undefined : deadCondition(hook.wiring);
  if (!dead) return;
  yield {
    hook,
    cause: 'if',
    severity: dead.certain ? 'error' : 'warning',
    place: file.placeOf([...path, 'if']),
    message: `This "if" ${never(dead.certain)} holds, so the hook does not run: ${dead.why}.`,
    fix: dead.fix,
  };
}

function never(certain: boolean): string {
  return certain ? 'never' : 'most likely never';
}
