import { subjectOf } from '../../../generate/subjects.ts';
import type { StoredFinding } from '../../../store/stored-finding.ts';
import { letsThrough } from '../../../trial/reading/outcome.ts';
import type { Lab } from '../../lab.ts';
import type { Observation } from '../../types.ts';
import { differAfresh } from '../afresh.ts';
import { cluesFor } from '../clues.ts';
import { ownTexts } from '../own-cases.ts';

/** The saved bypasses that still get through. */
export async function* recheck(lab: Lab, saved: StoredFinding[]): AsyncIterable<Observation> {
  for (const { cause, message, fix = '', severity, input, refused } of saved) {
    if (cause === undefined || !input || !refused) continue;
    const isMeant = ownTexts(lab).includes(subjectOf(input)?.text ?? '');
    if (isMeant || !(await differAfresh(lab, refused, input))) continue;
    const { fired } = await lab.try(input);
    if (!fired && !letsThrough(await lab.tryTogether(input))) continue;
    const where = fired ? { clues: cluesFor(lab, await lab.try(refused)) } : { place: lab.hook.wiring?.place };
    yield { cause, message, fix, severity, input, refused, ...where };
  }
}
