import { letsThrough, passed } from '../../../exec/reading/outcome.ts';
import { PLAIN_FILLER } from '../../../inputs/probes/stress.ts';
import { withSubject } from '../../../inputs/subjects.ts';
import type { Campaign } from '../../../search/campaign.ts';
import { isIntended } from '../own-cases.ts';
import type { Refusal } from '../refusals.ts';
import type { Bypass } from './describe.ts';

/** Whether a respelling that passed is no bypass after all. */
export async function isIntendedBypass(campaign: Campaign, bypass: Bypass): Promise<boolean> {
  const { refusal, result, text } = bypass;
  if (isAskedFor(bypass) || (await refusesAnyText(campaign, refusal))) return true;
  // One script is often wired several times, with an `if` for each spelling.
  if (!result.fired && !letsThrough(await campaign.setup.peers.together(result.input))) return true;
  return isIntended(campaign, refusal, text);
}

/** As in "run it under timeout" or "add --no-pager". */
function isAskedFor({ refusal: { result, subject }, text, rewrites }: Bypass): boolean {
  const reason = result.verdict.reason ?? '';
  if (rewrites.some(({ advised }) => advised?.test(reason))) return true;
  const [before, after, said] = [subject.text.split(' '), text.split(' '), reason.split(/[\s'"`,.()]+/)];
  const onlyAdds = before.every((word) => after.includes(word));
  return onlyAdds && after.some((word) => /^(-|2>)/.test(word) && !before.includes(word) && said.includes(word));
}

/** A text that is refused for what it lacks, such as length, is mended by an addition and not disguised by it. */
async function refusesAnyText(campaign: Campaign, { input, subject }: Refusal): Promise<boolean> {
  if (subject.kind !== 'prompt' && subject.kind !== 'content') return false;
  return !passed(await campaign.try(withSubject(input, ''.padEnd(subject.text.length, `${PLAIN_FILLER} `))));
}
