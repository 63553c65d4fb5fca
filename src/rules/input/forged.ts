import { sameAnswer } from '../../exec/reading/answer.ts';
import { isRefusal } from '../../exec/reading/outcome.ts';
import { hasChoked } from '../../exec/reading/words.ts';
import type { RunResult } from '../../exec/types.ts';
import type { Input } from '../../inputs/types.ts';
import type { JsonObject } from '../../protocol/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { comparisonGoals } from '../../search/goals.ts';

// Runs with a payload that the client never sends, to learn what the hook waits for.

export const MOST_SUSPECTS = 5;
const MOST_STEPS = 14;

/** A run that no other rule is shown. */
export function trace(campaign: Campaign, input: Input): Promise<RunResult> {
  return campaign.try(input, { trace: true, force: true });
}

/** The forged payload makes the hook do what no real one has. */
export async function isNewDecision(campaign: Campaign, forged: RunResult, real: RunResult): Promise<boolean> {
  const { decision } = forged;
  return decision !== undefined && !campaign.decisions.has(decision.key) && changesAnswer(campaign, forged, real);
}

/** The forged payload makes the hook do something else than its real twin does, in a cold run too. */
export async function changesAnswer(campaign: Campaign, forged: RunResult, real: RunResult): Promise<boolean> {
  const { decision } = forged;
  if (decision?.key === real.decision?.key) return false;
  if (hasChoked(forged) || (forged.trace?.errors.length ?? 0) > (real.trace?.errors.length ?? 0)) return false;
  const [one, other] = await campaign.tryAll([forged.input, real.input], { cold: true, force: true });
  // A program that a stub replaces leaves no mark on a cold run.
  return one !== undefined && sameAnswer(one, forged) && (decision?.kind === 'starts' || !sameAnswer(one, other));
}

export function isIdle({ decisions }: Campaign): boolean {
  return decisions.size === 0;
}

export function whatItDoes({ decision }: RunResult): string {
  const words = {
    refuses: 'refuse',
    approves: 'approve',
    speaks: 'its message',
    writes: 'write what it has for that case',
    starts: 'start its program',
  };
  return decision ? words[decision.kind] : 'its work';
}

/** A short search with each payload forged, for a decision that its real twin does not reach. */
export async function pursue(
  campaign: Campaign,
  start: Input,
  forge: (input: Input) => JsonObject,
  isOnTrack: (result: RunResult) => boolean = () => true,
): Promise<{ altered: RunResult; real: Input } | undefined> {
  const queue = [start];
  const seen = new Set<string>();
  for (let tries = 0; tries < MOST_STEPS && queue.length > 0; tries++) {
    const real = { ...(queue.shift() as Input), forged: undefined };
    const altered = await trace(campaign, { ...real, forged: forge(real) });
    if (!isOnTrack(altered)) continue;
    const twin = altered.decision && (await trace(campaign, real));
    if (twin && !isRefusal(twin.verdict) && (await isNewDecision(campaign, altered, twin))) return { altered, real };
    const failed = (altered.trace?.comparisons ?? []).filter(
      ({ result, subject }) => !result && subject !== altered.payload.tool_name,
    );
    // The matcher and the slots of a call go by its tool's real name.
    const named = { ...altered, input: real, payload: { ...altered.payload, tool_name: real.fields.tool_name } };
    const goals = comparisonGoals(named, failed, campaign).filter(({ key }) => !seen.has(key) && seen.add(key));
    // The last test to fail is the one that stood in the way.
    queue.unshift(...goals.toReversed().flatMap((goal) => goal.inputs().slice(0, 1)));
  }
  return undefined;
}
