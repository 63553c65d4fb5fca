import type { Project } from '../../discover/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { GROUP_KEYS, HANDLER_KEYS } from '../../protocol/wiring/handlers.ts';
import { valueAt } from '../../support/json/values.ts';
import { didYouMean } from '../../support/text/did-you-mean.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { activeHooks, firstOfGroups, matcherPath } from './active.ts';
import { type FoundFault, faultsOf } from './faults.ts';

export const unknownKey: Rule = {
  id: 'wiring/unknown-key',
  severity: 'warning',
  summary: 'The wiring has a key that the client ignores.',
  about: `The client accepts any key and silently ignores those that it does not know, so a misspelt \`timeout\` sets no
limit, and a \`matcher\` on the handler or an \`if\` on the group filters nothing. It also ignores \`once\` in a settings
file, and the matcher of an event that has nothing to match, such as Stop.

A key that only describes the hook, such as \`description\`, is a note, and so is one that is only \`false\`.
A comment (\`_comment\`, \`//\`) does not count.`,
  example: {
    fires: { wire: { event: 'PostToolUse', handler: { command: 'cat >/dev/null', matcher: 'Edit' } } },
    mended: { wire: { event: 'PostToolUse', matcher: 'Edit', handler: { command: 'cat >/dev/null' } } },
  },
  *inspect(project: Project): Iterable<Diagnostic> {
    yield* unknownKeys(project);
    yield* ignoredMatchers(project);
    yield* ignoredOnce(project);
  },
};

const REMOVE = 'Remove it.';
const DESCRIBES = /^(description|name|id|title|label|notes?)$/;

function* unknownKeys(project: Project): Iterable<Diagnostic> {
  for (const fault of faultsOf(project)) {
    if (fault.kind !== 'unknown-key' || isMisspeltRequiredKey(fault)) continue;
    const fix = fixOf(fault);
    const asksForNothing = fix === REMOVE && valueAt(fault.file.data, fault.path) === false;
    const severity = DESCRIBES.test(fault.key) || asksForNothing ? 'note' : 'warning';
    yield { ...fault.where, severity, message: `${fault.cause}, so the client ignores it.`, fix };
  }
}

// That the key is missing is reported already.
function isMisspeltRequiredKey({ file, path, key }: FoundFault): boolean {
  const owner = String(path.slice(0, -1));
  return file.faults.some(
    (other) =>
      other.kind === 'invalid' &&
      String(other.path.slice(0, -1)) === owner &&
      didYouMean(key, [String(other.path.at(-1))]) !== '',
  );
}

function fixOf({ key, known = [] }: FoundFault): string {
  const onGroup = known.includes('matcher');
  if (onGroup && key in HANDLER_KEYS.command) return 'Move it into each handler of the "hooks" list.';
  if (!onGroup && GROUP_KEYS.includes(key)) return 'Move it up, beside the "hooks" list.';
  if (/^timeout/i.test(key)) return 'Did you mean "timeout", in seconds?';
  if (/^(enabled?|disabled?)$/.test(key)) return 'The hook runs whatever its value. To switch the hook off, remove it.';
  return didYouMean(key, known).trim() || REMOVE;
}

function* ignoredMatchers(project: Project): Iterable<Diagnostic> {
  for (const hook of firstOfGroups(project)) {
    const { event, matcher = '', in: file } = hook.wiring;
    if (factsOf(event).matcher || /^\.?\*?$/.test(matcher)) continue;
    yield {
      hook,
      cause: 'matcher',
      place: file.placeOf(matcherPath(hook.wiring), 'key'),
      message: `The client ignores the matcher of ${event}, so this hook runs every time.`,
      fix: 'Remove the matcher, and let the hook look at its input.',
    };
  }
}

function* ignoredOnce(project: Project): Iterable<Diagnostic> {
  for (const hook of activeHooks(project)) {
    const { in: file, path } = hook.wiring;
    if (file.kind !== 'settings' || valueAt(file.data, [...path, 'once']) !== true) continue;
    yield {
      hook,
      cause: 'once',
      place: file.placeOf([...path, 'once'], 'key'),
      message: 'The client ignores "once" in a settings file, so this hook runs every time.',
      fix: 'Let the hook remember the session_id that it has seen. "once" works in the frontmatter of a skill.',
    };
  }
}
