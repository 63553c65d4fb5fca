import { branchOf } from '../../engine/stages/reaction.ts';
import type { Lab, Trial } from '../../engine/types.ts';
import type { Input } from '../../generate/types.ts';
import type { Verdict } from '../../protocol/types.ts';

export function refuses({ effect, prevents }: Verdict): boolean {
  return prevents || effect === 'block' || effect === 'ask' || effect === 'defer';
}

/** The action goes ahead as it was asked for. */
export function letsThrough(verdict: Verdict): boolean {
  return !refuses(verdict) && verdict.effect !== 'halt' && !verdict.updatedInput;
}

/** The hook let it through by an answer of its own: it was neither cut off nor stopped by the sandbox. */
export function passed({ verdict, execution }: Trial): boolean {
  return letsThrough(verdict) && !execution.timedOut && !execution.mishap;
}

export function sameBranch(one: Trial, other: Trial): boolean {
  return branchOf(one) === branchOf(other);
}

/** Runs both again, each in a new process. */
export async function differAfresh(lab: Lab, refused: Input, passing: Input): Promise<boolean> {
  const [one, other] = await lab.tryAll([refused, passing], { fresh: true });
  return one !== undefined && other !== undefined && refuses(one.verdict) && passed(other);
}
