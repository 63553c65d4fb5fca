import { EVENT_NAMES, type EventName } from '../../protocol/events.ts';
import { didYouMean } from '../../support/text/did-you-mean.ts';

// What people write from memory, or bring from other agents, is often too far off for a spelling check.
const BY_MEANING: [RegExp, EventName][] = [
  [/prompt/i, 'UserPromptSubmit'],
  [/^(pre|before).*(tool|edit|write|bash|shell|commit|command)/i, 'PreToolUse'],
  [/^(post|after).*(tool|edit|write|bash|shell|commit|command)/i, 'PostToolUse'],
  [/session.*(end|stop)|exit/i, 'SessionEnd'],
  [/start|init/i, 'SessionStart'],
  [/stop|finish|complete|done|response/i, 'Stop'],
];

/** ` Did you mean "x"?` for a name that is no event, or else nothing. */
export function suggestEvent(name: string): string {
  const meant = BY_MEANING.find(([pattern]) => pattern.test(name))?.[1];
  return didYouMean(name, EVENT_NAMES) || (meant ? didYouMean(meant, [meant]) : '');
}

/** The known name that this one is, but for case, hyphens and underscores. */
export function respelled(name: string, known: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, '');
  return known.find((candidate) => candidate !== name && plain(candidate) === plain(name));
}
