import { surveyInputs } from '../../generate/survey.ts';
import type { Input } from '../../generate/types.ts';
import { variationsOf } from '../../generate/variations.ts';
import type { Lab } from '../../rules/lab.ts';
import { distinct } from '../../support/lists.ts';
import { branches } from '../../trial/reading/branches.ts';
import type { HookLab } from '../lab/lab.ts';
import { wake } from './wake.ts';

const WAKING_SHARE = 0.5;

/** Harmless inputs in each form that the event takes. */
export async function survey(lab: Lab): Promise<void> {
  const { event, tools, corpus, seed, hook } = lab;
  await lab.tryAll(surveyInputs({ event, tools, corpus, seed, matcher: hook.wiring?.matcher }));
}

/** Finds the inputs that the hook reacts to, then sends each kind again with quotes, new lines and optional fields. */
export async function provoke(lab: HookLab, first: Input[] = []): Promise<void> {
  await lab.tryAll(first.filter(({ event }) => event === lab.event));
  await lab.budget.within(WAKING_SHARE, () => wake(lab));
  await lab.tryAll(distinct(branches(lab.trials).flatMap(({ input }) => variationsOf(input))));
}
