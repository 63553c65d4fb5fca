import { COMMON_OUTPUT } from '../../protocol/answer/reading.ts';
import { factsOf } from '../../protocol/events.ts';
import type { JsonObject } from '../../protocol/types.ts';
import type { RunResult } from '../types.ts';
import { intentsIn } from './intents.ts';

/** Output that the client drops. */
export interface Unheard {
  stream: 'stdout' | 'stderr';
  text: string;
  /** A sentence on what the client does with it. */
  why: string;
}

/** What a hook printed that the model does not get. `fire` tells all of it, and `answer/unheard` what was meant to be read. */
export function unheardIn({ execution, verdict, input: { event } }: RunResult): Unheard[] {
  const { reading, context, effect, error } = verdict;
  if (verdict.background) {
    const text = [reading.kind === 'text' ? reading.text : '', execution.stderr.trim()].join('\n').trim();
    const why = 'The plain output and the exit code of an async hook go nowhere.';
    return text ? [{ stream: reading.kind === 'text' ? 'stdout' : 'stderr', text, why }] : [];
  }
  if (execution.exitCode !== 0 || execution.timedOut || error || effect !== 'proceed') return [];
  // These two give stdout a use of their own: instructions for the summary, and the new folder.
  const isUsed = Boolean(context) || event === 'PreCompact' || event === 'WorktreeCreate';
  const stdout = reading.kind === 'text' && !isUsed ? reading.text : '';
  const all: Unheard[] = [
    { stream: 'stdout', text: stdout, why: `On ${event} plain stdout does not reach the model.` },
    ...(reading.kind === 'json' && !isUsed ? strayTexts(reading.json) : []),
    { stream: 'stderr', text: execution.stderr.trim(), why: 'On exit 0 the model does not see stderr.' },
  ];
  return all.filter(({ text }) => text !== '');
}

/** Words under a key of the hook's own making, or as the reason for no refusal. */
function strayTexts(json: JsonObject): Unheard[] {
  // A misplaced decision or context has its own account, and a payload that is printed back is no message.
  if (intentsIn(json).length > 0 || 'hook_event_name' in json) return [];
  return Object.entries(json).flatMap(([key, text]) =>
    typeof text === 'string' && (key === 'reason' || !(key in COMMON_OUTPUT))
      ? { stream: 'stdout' as const, text, why: `The model does not get the "${key}" of this answer.` }
      : [],
  );
}

/** How a hook gets words to the model on an event, where it can. */
export function toBeHeard(event: string): string | undefined {
  const { stdoutToModel, context, holdsAgent, input } = factsOf(event);
  if (stdoutToModel) return 'Print it to stdout.';
  if (holdsAgent) {
    const once = input.includes('stop_hook_active') ? ', unless stop_hook_active is true' : '';
    return `Write it to stderr and exit 2${once}: that sends the agent back to work. For the user alone, print {"systemMessage":"..."}.`;
  }
  const answer = { hookSpecificOutput: { hookEventName: event, additionalContext: '...' } };
  if (context) return `Print ${JSON.stringify(answer)}.`;
  return event === 'PostCompact' ? 'Wire it to SessionStart with the matcher "compact".' : undefined;
}
