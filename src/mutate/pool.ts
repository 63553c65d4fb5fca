import { sizeOf, subjectOf } from '../generate/subjects.ts';
import type { Input } from '../generate/types.ts';
import type { Verdict } from '../protocol/types.ts';
import type { Lab } from '../rules/lab.ts';
import { distinct, interleave } from '../support/lists.ts';
import { branchOf } from '../trial/reading/branches.ts';
import { isAnswered } from '../trial/reading/outcome.ts';
import type { Trial } from '../trial/types.ts';

/** An input that is longer than this, as JSON, makes a poor case for a test. */
const LONGEST_INPUT = 600;

/** What a hook has been seen to do. */
export interface Pool {
  /** The simplest input first. */
  trials: Trial[];
  /** The simplest input for each answer that the hook gives, its decisions first. */
  examples: Trial[];
}

export function poolOf(lab: Lab, fits?: (trial: Trial) => boolean): Pool {
  const usable = lab.trials.filter(
    (trial) => isAnswered(trial) && sizeOf(trial.input) <= LONGEST_INPUT && (fits?.(trial) ?? true),
  );
  const ordinary = new Set(lab.corpus.ordinary.map(({ text }) => text));
  // What a test expects to pass should be everyday work, and not some danger that this hook is not about.
  const isOdd = (trial: Trial): boolean =>
    !decides(trial) && trial !== lab.control && !ordinary.has(subjectText(trial));
  const rank = (trial: Trial): number => (trial.input.scene || trial.input.transcript ? 2 : 0) + Number(isOdd(trial));
  const trials = usable.toSorted((a, b) => rank(a) - rank(b) || bySize(a.input, b.input));
  const examples = distinct(trials, answerOf);
  const ofEffect = (effect: string): Trial[] => examples.filter(({ verdict }) => outcomeOf(verdict) === effect);
  const effects = distinct(examples.map(({ verdict }) => outcomeOf(verdict)));
  const decisionsFirst = effects.toSorted((a, b) => Number(a === 'proceed') - Number(b === 'proceed'));
  return { trials, examples: interleave(decisionsFirst.map(ofEffect)) };
}

/** All of a verdict that counts when two are compared. A reason may be reworded at will. */
export function outcomeOf({ effect, context, updatedInput }: Verdict): string {
  return `${effect}${context ? ' with context' : ''}${updatedInput ? ' with a changed input' : ''}`;
}

export function agree(one: Trial, other: Trial): boolean {
  return outcomeOf(one.verdict) === outcomeOf(other.verdict);
}

export function decides({ verdict }: Trial): boolean {
  return outcomeOf(verdict) !== 'proceed';
}

export function subjectText({ input }: Trial): string {
  return subjectOf(input)?.text ?? '';
}

function answerOf(trial: Trial): string {
  const { input } = trial;
  const flags = Object.entries(input.fields).filter(([, value]) => typeof value === 'boolean');
  return JSON.stringify([branchOf(trial), input.fields.tool_name, subjectOf(input)?.kind, flags]);
}

function bySize(a: Input, b: Input): number {
  return sizeOf(a) - sizeOf(b) || (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1);
}
