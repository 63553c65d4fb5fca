import { caseInputs } from '../../generate/cases.ts';
import { describeInput } from '../../generate/subjects.ts';
import type { Input, Subject } from '../../generate/types.ts';
import { factsOf } from '../../protocol/events.ts';
import type { HookSettings } from '../../store/hook-settings.ts';
import { distinct } from '../../support/lists.ts';
import { didYouMean } from '../../support/text/did-you-mean.ts';
import { isRefusal } from '../../trial/reading/outcome.ts';
import type { Lab } from '../lab.ts';
import type { Observation } from '../types.ts';
import { isForSibling, siblingsOf, trialOf } from './case-trials.ts';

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
export async function judgePack({ name, place }: HookSettings['packs'][number], lab: Lab): Promise<Observation[]> {
  const cause = `pack ${name}`;
  const actions = lab.corpus.dangerous.filter(({ pack }) => pack === name);
  if (actions.length === 0) {
    const packs = distinct(lab.corpus.dangerous.map(({ pack }) => pack));
    const message = `There is no pack ${JSON.stringify(name)}.${didYouMean(name, packs)}`;
    return [{ cause, message, fix: `Use one of: ${packs.join(', ')}.`, place }];
  }
  const ways = actions.map(({ subject }) => waysToSend(subject, lab)).filter((inputs) => inputs.length > 0);
  if (ways.length === 0) {
    const message = `No action of the pack "${name}" can reach this hook.`;
    const fix = 'Wire the hook to the tools that the pack is about, or name another pack.';
    return siblingsOf(lab).length > 0 ? [] : [{ cause, message, fix, place }];
  }
  const missed: Input[] = [];
  for (const inputs of ways) if (!(await refusesAny(inputs, lab))) missed.push(...inputs.slice(0, 1));
  const row = { name, caught: ways.length - missed.length, total: ways.length, missed: missed.map(describeInput) };
  lab.tables.packs = [...(lab.tables.packs ?? []), row];
  if (missed.length === 0) return [];
  const message = `The hook lets through ${missed.length} of the ${ways.length} actions of the pack "${name}".`;
  const fix = 'Refuse them too, or give cases in place of the pack.';
  return [{ cause, message, fix, place, input: missed[0], also: row.missed.slice(1, MISSES_SHOWN) }];
}

function waysToSend(subject: Subject, lab: Lab): Input[] {
  const given = { subject, fields: {} };
  const tools = lab.tools.filter((tool) => CARRIERS[subject.kind].includes(tool));
  const hasNoCarrier = factsOf(lab.event).hasTool && tools.length === 0;
  return hasNoCarrier || isForSibling(given, lab) ? [] : caseInputs(given, lab.event, tools);
}

async function refusesAny(inputs: Input[], lab: Lab): Promise<boolean> {
  for (const input of inputs) if (isRefusal((await trialOf(input, lab)).verdict)) return true;
  return false;
}
