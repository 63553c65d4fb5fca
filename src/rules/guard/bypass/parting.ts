import { spotOfTest } from '../../../exec/decision.ts';
import type { Comparison } from '../../../exec/trace/types.ts';
import type { Campaign } from '../../../search/campaign.ts';
import { lineKey, placeOfSpot } from '../../../source/spots.ts';
import type { Place } from '../../../support/text/place.ts';
import type { Bypass } from './describe.ts';

/**
 * The test at which the refused run and the passing one part, where that is not the test that refused. A gate that
 * looks for `git commit` and then goes through the staged files is bypassed at its first test, and refuses at its last.
 */
export async function partingPlace(campaign: Campaign, { refusal, result }: Bypass): Promise<Place | undefined> {
  const { trace, decision } = refusal.result;
  const passing = (await campaign.try(result.input, { trace: true })).trace?.comparisons ?? [];
  const outcomesOf = (test: Comparison): (boolean | undefined)[] =>
    passing.filter((one) => one.written === test.written && lineKey(one) === lineKey(test)).map((one) => one.result);
  if (decision?.comparison && outcomesOf(decision.comparison).length > 0) return undefined;
  const parting = trace?.comparisons.find((test) => {
    const outcomes = outcomesOf(test);
    return test.result && outcomes.includes(false) && !outcomes.includes(true);
  });
  const spot = parting && spotOfTest(parting, campaign.model);
  return spot && placeOfSpot(spot);
}
