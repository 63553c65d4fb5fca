import { letsThrough } from '../../../exec/reading/outcome.ts';
import { subjectOf } from '../../../inputs/subjects.ts';
import type { StoredFinding } from '../../../store/stored-finding.ts';
import type { Campaign } from '../../campaign.ts';
import type { Diagnostic } from '../../types.ts';
import { differAfresh } from '../afresh.ts';
import { cluesFor } from '../clues.ts';
import { ownTexts } from '../own-cases.ts';

/** The saved bypasses that still get through. */
export async function* recheck(campaign: Campaign, saved: StoredFinding[]): AsyncIterable<Diagnostic> {
  for (const { cause, message, fix = '', severity, input, refused } of saved) {
    if (cause === undefined || !input || !refused) continue;
    const isMeant = ownTexts(campaign).includes(subjectOf(input)?.text ?? '');
    if (isMeant || !(await differAfresh(campaign, refused, input))) continue;
    const { fired } = await campaign.try(input);
    if (!fired && !letsThrough(await campaign.tryTogether(input))) continue;
    const where = fired
      ? { clues: cluesFor(campaign, await campaign.try(refused)) }
      : { place: campaign.hook.wiring?.place };
    yield { cause, message, fix, severity, input, refused, ...where };
  }
}
