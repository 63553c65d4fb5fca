import { callsOf, isBare } from '../../../inputs/commands/calls.ts';
import { withSubject } from '../../../inputs/subjects.ts';
import type { Campaign } from '../../../search/campaign.ts';
import { distinct } from '../../../support/lists.ts';
import { quote } from '../../../support/shell/quote.ts';
import type { Refusal } from '../refusals.ts';

/** A longer command line is of no use in a report. */
const MOST_RULES = 12;
const ANY_WORD = 'qzx';

/** Advice to write the guard anew, with the command that does it. Undefined unless that covers most of the hook's refusals. */
export async function newGuardAdvice(campaign: Campaign, refusals: Refusal[]): Promise<string | undefined> {
  const rules = distinct(refusals, ({ decision }) => decision);
  if (campaign.event !== 'PreToolUse' || rules.length > MOST_RULES) return undefined;
  const commands = (await Promise.all(rules.map((refusal) => neededWords(campaign, refusal)))).flatMap(
    (one) => one ?? [],
  );
  if (commands.length * 2 <= rules.length) return undefined;
  const options = [...new Set(commands)].map((command) => `--refuse ${quote(command)}`).join(' ');
  const share = commands.length < rules.length ? `, for ${commands.length} of these ${rules.length} rules` : '';
  return `Or have a guard written that splits commands as a shell does${share}: hook-selftests new guard ${options}`;
}

/** The refused command without the words that could be anything. Undefined if the refusal rests on more than one plain call. */
async function neededWords(campaign: Campaign, { input, subject, result }: Refusal): Promise<string | undefined> {
  const [call] = subject.kind === 'command' && !input.scene && !input.before ? callsOf(subject.text) : [];
  if (!call || !result.decision?.comparison || !call.words.every((word) => isBare(word) || word.text === '~'))
    return undefined;
  const words = call.words.map(({ text }) => text);
  if (words.join(' ') !== subject.text) return undefined;
  const kept = [...words];
  // One at a time, since either of two words may be enough.
  for (let index = words.length - 1; index > 0; index--) {
    const other = await campaign.try(withSubject(input, kept.with(index, ANY_WORD).join(' ')), { trace: true });
    if (other.decision?.key === result.decision.key) kept[index] = ANY_WORD;
  }
  return kept.filter((word) => word !== ANY_WORD).join(' ');
}
