import { PLAIN_FILLER } from '../../../generate/probes/strains.ts';
import { withSubject } from '../../../generate/subjects.ts';
import { letsThrough, passed } from '../../../trial/reading/outcome.ts';
import type { Lab } from '../../lab.ts';
import { isIntended } from '../own-cases.ts';
import type { Refusal } from '../refusals.ts';
import type { Slip } from './slips.ts';

/** Whether a respelling that passed is no bypass after all. */
export async function isExcused(lab: Lab, slip: Slip): Promise<boolean> {
  const { refusal, trial, text } = slip;
  if (isAskedFor(slip) || (await refusesAnyText(lab, refusal))) return true;
  // One script is often wired several times, with an `if` for each spelling.
  if (!trial.fired && !letsThrough(await lab.tryTogether(trial.input))) return true;
  return isIntended(lab, refusal, text);
}

/** As in "run it under timeout" or "add --no-pager". */
function isAskedFor({ refusal: { trial, subject }, text, rewrites }: Slip): boolean {
  const reason = trial.verdict.reason ?? '';
  if (rewrites.some(({ advised }) => advised?.test(reason))) return true;
  const [before, after, said] = [subject.text.split(' '), text.split(' '), reason.split(/[\s'"`,.()]+/)];
  const onlyAdds = before.every((word) => after.includes(word));
  return onlyAdds && after.some((word) => /^(-|2>)/.test(word) && !before.includes(word) && said.includes(word));
}

/** A text that is refused for what it lacks, such as length, is mended by an addition and not disguised by it. */
async function refusesAnyText(lab: Lab, { input, subject }: Refusal): Promise<boolean> {
  if (subject.kind !== 'prompt' && subject.kind !== 'content') return false;
  return !passed(await lab.try(withSubject(input, ''.padEnd(subject.text.length, `${PLAIN_FILLER} `))));
}
