import { factsOf } from '../events.ts';
import type { Effect, Verdict } from '../types.ts';

const STRONGEST_FIRST: Effect[] = ['block', 'feedback', 'defer', 'ask', 'allow', 'proceed', 'halt'];
const SILENCE: Verdict = {
  effect: 'proceed',
  prevents: false,
  toModel: [],
  background: false,
  reading: { kind: 'empty' },
};

/** What the client does with the answers of all hooks of one event, given in the order in which they finished. */
export function combine(event: string, verdicts: Verdict[]): Verdict {
  const first = factsOf(event).firstDecides && verdicts.find(({ effect }) => effect !== 'proceed');
  if (first) return first;
  const winner = winnerOf(verdicts);
  if (!winner) return SILENCE;
  const halts = winner.effect === 'halt';
  const prevents = verdicts.some((one) => one.prevents) && !(halts && factsOf(event).holdsAgent);
  return {
    ...winner,
    prevents,
    context: verdicts.flatMap(({ context }) => context ?? []).join('\n') || undefined,
    toModel: modelGoesOn(event, winner.effect) ? verdicts.flatMap((one) => passagesOf(event, one, winner)) : [],
    updatedInput: prevents ? undefined : verdicts.findLast(({ updatedInput }) => updatedInput)?.updatedInput,
    error: verdicts.find(({ error }) => error)?.error,
    background: verdicts.every(({ background }) => background),
  };
}

/** Whether the model is asked again, and so reads what the hooks have said. */
export function modelGoesOn(event: string, effect: Effect): boolean {
  return effect !== 'halt' && effect !== 'defer' && !(effect === 'block' && factsOf(event).input.includes('prompt'));
}

/** The turn ends only after the call is settled, so a question to the user or a deferral comes first. */
function winnerOf(verdicts: Verdict[]): Verdict | undefined {
  const rank = ({ effect }: Verdict): number => STRONGEST_FIRST.indexOf(effect);
  const [strongest] = verdicts.toReversed().sort((a, b) => rank(a) - rank(b));
  const halting = verdicts.filter(({ effect }) => effect === 'halt');
  const waits = strongest?.effect === 'ask' || strongest?.effect === 'defer';
  return halting.find(({ prevents }) => prevents) ?? (waits ? strongest : (halting[0] ?? strongest));
}

/** A blocked call has one result, so of several refusals the model reads only the last. */
function passagesOf(event: string, verdict: Verdict, winner: Verdict): string[] {
  const overruled = verdict !== winner && verdict.effect === 'block' && factsOf(event).hasTool;
  return verdict.toModel.slice(overruled ? 1 : 0);
}
