import { surveyInputs, variationsOf } from '../../generate/survey.ts';
import type { Input } from '../../generate/types.ts';
import { distinct } from '../../lists.ts';
import { answerShape } from '../../rules/refusal.ts';
import type { HookLab } from '../lab/lab.ts';
import type { Lab, Trial } from '../types.ts';
import { wake } from './wake.ts';

const MOST_BRANCHES = 4;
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

/** One trial for each way in which the hook has answered, but for silence. */
export function branches(trials: readonly Trial[]): Trial[] {
  const byShape = new Map<string, Trial>();
  for (const trial of trials.filter(({ fired }) => fired)) {
    const shape = answerShape(trial);
    if (shape && !byShape.has(shape)) byShape.set(shape, trial);
  }
  return [...byShape.values()].slice(0, MOST_BRANCHES);
}
