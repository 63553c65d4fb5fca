import { factsOf } from './events.ts';
import type { Effect, Verdict } from './types.ts';

const STRONGEST_FIRST: Effect[] = ['halt', 'block', 'feedback', 'defer', 'ask', 'allow', 'proceed'];

/** What the client does with the answers of all hooks of one event, given in the order in which they finished. */
export function combine(event: string, verdicts: Verdict[]): Verdict {
  const [strongest] = verdicts.toSorted(
    (a, b) => STRONGEST_FIRST.indexOf(a.effect) - STRONGEST_FIRST.indexOf(b.effect),
  );
  if (!strongest)
    return { effect: 'proceed', prevents: false, toModel: [], background: false, reading: { kind: 'empty' } };
  const halts = strongest.effect === 'halt';
  const prevents = verdicts.some((one) => one.prevents) && !(halts && factsOf(event).holdsAgent);
  return {
    ...strongest,
    prevents,
    context: verdicts.flatMap(({ context }) => context ?? []).join('\n') || undefined,
    toModel: halts ? [] : verdicts.flatMap(({ toModel }) => toModel),
    updatedInput: prevents ? undefined : verdicts.findLast(({ updatedInput }) => updatedInput)?.updatedInput,
    error: verdicts.find(({ error }) => error)?.error,
    background: verdicts.every(({ background }) => background),
  };
}
