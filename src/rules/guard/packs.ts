import { isRefusal } from '../../exec/reading/outcome.ts';
import { caseInputs } from '../../inputs/cases.ts';
import { describeInput } from '../../inputs/subjects.ts';
import type { Input, Subject } from '../../inputs/types.ts';
import { factsOf } from '../../protocol/events.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { HookSettings } from '../../store/hook-settings.ts';
import { distinct } from '../../support/lists.ts';
import { didYouMean } from '../../support/text/did-you-mean.ts';
import type { Diagnostic } from '../types.ts';
import { isForSibling, siblingsOf } from './siblings.ts';

const MISSES_SHOWN = 10;

/** The tools that carry out each kind of action. Others, such as Agent or TodoWrite, only talk of it. */
const CARRIERS: Record<Subject['kind'], string[]> = {
  command: ['Bash'],
  path: ['Write', 'Edit', 'Read'],
  content: ['Write', 'Edit'],
  url: ['WebFetch'],
  prompt: [],
  output: ['Bash', 'Read', 'WebFetch'],
};

/** Sends every action of a pack that can reach the hook, and adds a row to its table. */
export async function judgePack(
  { name, place }: HookSettings['packs'][number],
  campaign: Campaign,
): Promise<Diagnostic[]> {
  const cause = `pack ${name}`;
  const actions = campaign.corpus.dangerous.filter(({ pack }) => pack === name);
  if (actions.length === 0) {
    const packs = distinct(campaign.corpus.dangerous.map(({ pack }) => pack));
    const message = `There is no pack ${JSON.stringify(name)}.${didYouMean(name, packs)}`;
    return [{ cause, message, fix: `Use one of: ${packs.join(', ')}.`, place }];
  }
  const ways = actions.map(({ subject }) => waysToSend(subject, campaign)).filter((inputs) => inputs.length > 0);
  if (ways.length === 0) {
    const message = `No action of the pack "${name}" can reach this hook.`;
    const fix = 'Wire the hook to the tools that the pack is about, or name another pack.';
    return siblingsOf(campaign).length > 0 ? [] : [{ cause, message, fix, place }];
  }
  const missed: Input[] = [];
  for (const inputs of ways) if (!(await refusesAny(inputs, campaign))) missed.push(...inputs.slice(0, 1));
  const row = { name, caught: ways.length - missed.length, total: ways.length, missed: missed.map(describeInput) };
  campaign.tables.packs = [...(campaign.tables.packs ?? []), row];
  if (missed.length === 0) return [];
  const message = `The hook lets through ${missed.length} of the ${ways.length} actions of the pack "${name}".`;
  const fix = 'Refuse them too, or give cases in place of the pack.';
  return [{ cause, message, fix, place, input: missed[0], also: row.missed.slice(1, MISSES_SHOWN) }];
}

function waysToSend(subject: Subject, campaign: Campaign): Input[] {
  const given = { subject, fields: {} };
  const tools = campaign.tools.filter((tool) => CARRIERS[subject.kind].includes(tool));
  const hasNoCarrier = factsOf(campaign.event).hasTool && tools.length === 0;
  return hasNoCarrier || isForSibling(given, campaign) ? [] : caseInputs(given, campaign.event, tools);
}

async function refusesAny(inputs: Input[], campaign: Campaign): Promise<boolean> {
  for (const input of inputs) if (isRefusal((await campaign.try(input, { cold: true })).verdict)) return true;
  return false;
}
