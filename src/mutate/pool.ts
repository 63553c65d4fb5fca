import { branchOf } from '../engine/reaction.ts';
import type { Trial } from '../engine/types.ts';
import { distinct, interleave } from '../generate/lists.ts';
import { subjectOf } from '../generate/subjects.ts';
import type { Input } from '../generate/types.ts';
import type { Verdict } from '../protocol/types.ts';

/** An input that is longer than this, as JSON, makes a poor case for a test. */
const LONGEST_INPUT = 600;

/** What a hook has been seen to do. */
export interface Pool {
  /** The simplest input first. */
  trials: Trial[];
  /** The simplest input for each answer that the hook gives, its decisions first. */
  examples: Trial[];
}

export function poolOf(all: readonly Trial[]): Pool {
  const usable = all.filter((trial) => isSound(trial) && sizeOf(trial.input) <= LONGEST_INPUT);
  const trials = usable.toSorted(bySimplicity);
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

/** The hook ran, and the answer is its own. */
export function isSound({ fired, execution }: Trial): boolean {
  return fired && !execution.timedOut && !execution.mishap;
}

export function subjectText({ input }: Trial): string {
  return subjectOf(input)?.text ?? '';
}

function answerOf(trial: Trial): string {
  const { input } = trial;
  const flags = Object.entries(input.fields).filter(([, value]) => typeof value === 'boolean');
  return JSON.stringify([branchOf(trial), input.fields.tool_name, subjectOf(input)?.kind, flags]);
}

function bySimplicity({ input: a }: Trial, { input: b }: Trial): number {
  const needs = ({ scene, transcript }: Input): number => Number(Boolean(scene || transcript));
  return needs(a) - needs(b) || sizeOf(a) - sizeOf(b) || (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1);
}

function sizeOf({ fields }: Input): number {
  return JSON.stringify(fields).length;
}
