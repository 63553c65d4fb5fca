import { subjectOf } from '../../generate/subjects.ts';
import { cluesFor } from '../../rules/guard/clues.ts';
import { differAfresh, letsThrough } from '../../rules/guard/outcome.ts';
import { ownTexts } from '../../rules/guard/own-cases.ts';
import type { Observation, Rule } from '../../rules/types.ts';
import type { StoredFinding } from '../../store/stored-finding.ts';
import type { Lab } from '../types.ts';

/** The saved bypasses that still get through. A search might take long to hit on the same rewrite again. */
export async function* recheck(lab: Lab, rules: Rule[], saved: StoredFinding[]): AsyncIterable<[Rule, Observation]> {
  const bypass = rules.find(({ id }) => id === 'guard/bypass');
  for (const { rule, cause, message, fix = '', severity, input, refused } of saved) {
    if (rule !== bypass?.id || cause === undefined || !input || !refused) continue;
    const isMeant = ownTexts(lab).includes(subjectOf(input)?.text ?? '');
    if (isMeant || !(await differAfresh(lab, refused, input))) continue;
    const { fired } = await lab.try(input);
    if (!fired && !letsThrough(await lab.tryTogether(input))) continue;
    const where = fired ? { clues: cluesFor(lab, await lab.try(refused)) } : { place: lab.hook.wiring?.place };
    yield [bypass, { cause, message, fix, severity, input, refused, ...where }];
  }
}
