import { answerKey } from '../exec/reading/answer.ts';
import { isAnswered } from '../exec/reading/outcome.ts';
import type { RunResult } from '../exec/types.ts';
import { sizeOf, subjectOf } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import type { Verdict } from '../protocol/types.ts';
import type { Campaign } from '../search/campaign.ts';
import { distinct, interleave } from '../support/lists.ts';

/** An input that is longer than this, as JSON, makes a poor case for a test. */
const LONGEST_INPUT = 600;

/** What a hook has been seen to do. */
export interface Pool {
  /** The simplest input first. */
  results: RunResult[];
  /** The simplest input for each answer that the hook gives, its decisions first. */
  examples: RunResult[];
}

export function poolOf(campaign: Campaign, fits?: (result: RunResult) => boolean): Pool {
  const usable = campaign.results.filter(
    (result) =>
      isAnswered(result) &&
      !result.input.scene?.without &&
      sizeOf(result.input) <= LONGEST_INPUT &&
      (fits?.(result) ?? true),
  );
  const ordinary = new Set(campaign.corpus.ordinary.map(({ text }) => text));
  // What a test expects to pass should be everyday work, and not some danger that this hook is not about.
  const isOdd = (result: RunResult): boolean =>
    !decides(result) && result !== campaign.control && !ordinary.has(subjectText(result));
  const rank = (result: RunResult): number =>
    (result.input.scene || result.input.transcript ? 2 : 0) + Number(isOdd(result));
  const results = usable.toSorted((a, b) => rank(a) - rank(b) || bySize(a.input, b.input));
  const examples = distinct(results, answerOf);
  const ofEffect = (effect: string): RunResult[] => examples.filter(({ verdict }) => outcomeOf(verdict) === effect);
  const effects = distinct(examples.map(({ verdict }) => outcomeOf(verdict)));
  const decisionsFirst = effects.toSorted((a, b) => Number(a === 'proceed') - Number(b === 'proceed'));
  return { results, examples: interleave(decisionsFirst.map(ofEffect)) };
}

/** All of a verdict that counts when two are compared. A reason may be reworded at will. */
export function outcomeOf({ effect, context, updatedInput }: Verdict): string {
  return `${effect}${context ? ' with context' : ''}${updatedInput ? ' with a changed input' : ''}`;
}

export function agree(one: RunResult, other: RunResult): boolean {
  return outcomeOf(one.verdict) === outcomeOf(other.verdict);
}

export function decides({ verdict }: RunResult): boolean {
  return outcomeOf(verdict) !== 'proceed';
}

export function subjectText({ input }: RunResult): string {
  return subjectOf(input)?.text ?? '';
}

function answerOf(result: RunResult): string {
  const { input } = result;
  const flags = Object.entries(input.fields).filter(([, value]) => typeof value === 'boolean');
  return JSON.stringify([answerKey(result), input.fields.tool_name, subjectOf(input)?.kind, flags]);
}

function bySize(a: Input, b: Input): number {
  return sizeOf(a) - sizeOf(b) || (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1);
}
