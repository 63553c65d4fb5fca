import { branches } from '../../exec/reading/branches.ts';
import { surveyInputs } from '../../inputs/survey.ts';
import type { Input } from '../../inputs/types.ts';
import { variationsOf } from '../../inputs/variations.ts';
import type { Campaign } from '../../rules/campaign.ts';
import { distinct } from '../../support/lists.ts';
import type { HookLab } from '../lab/lab.ts';
import { wake } from './wake.ts';

const WAKING_SHARE = 0.5;

/** Harmless inputs in each form that the event takes. */
export async function survey(campaign: Campaign): Promise<void> {
  const { event, tools, corpus, seed, hook } = campaign;
  await campaign.tryAll(surveyInputs({ event, tools, corpus, seed, matcher: hook.wiring?.matcher }));
}

/** Finds the inputs that the hook reacts to, then sends each kind again with quotes, new lines and optional fields. */
export async function provoke(campaign: HookLab, first: Input[] = []): Promise<void> {
  await campaign.tryAll(first.filter(({ event }) => event === campaign.event));
  await campaign.budget.within(WAKING_SHARE, () => wake(campaign));
  await campaign.tryAll(distinct(branches(campaign.results).flatMap(({ input }) => variationsOf(input))));
}
