import type { Verdict } from '../../protocol/types.ts';
import type { RunResult } from '../types.ts';

/** The hook objected in some way, even if too late to stop the action. */
export function isRefusal({ effect }: Verdict): boolean {
  return effect !== 'proceed' && effect !== 'allow';
}

/** The hook stops the action on purpose, at least until the user has had a say. */
export function refuses({
  effect,
  prevents,
  brokenField,
}: Pick<Verdict, 'effect' | 'prevents' | 'brokenField'>): boolean {
  return !brokenField && (prevents || effect === 'block' || effect === 'ask' || effect === 'defer');
}

/** The action goes ahead as it was asked for. */
export function letsThrough(verdict: Verdict): boolean {
  return !refuses(verdict) && verdict.effect !== 'halt' && !verdict.updatedInput && !verdict.brokenField;
}

/** The hook let it through by an answer of its own: it was neither cut off nor stopped by the sandbox. */
export function passed({ verdict, execution }: RunResult): boolean {
  return letsThrough(verdict) && !execution.timedOut && !execution.stoppedBy;
}

/** The hook ran, and the answer is its own. */
export function isAnswered({ fired, execution }: RunResult): boolean {
  return fired && !execution.timedOut && !execution.stoppedBy;
}
