import { controlInput } from '../../exec/target.ts';
import { caseInputs } from '../../inputs/cases.ts';
import { isSendable } from '../../inputs/reach.ts';
import { circumstancesFor, inSetting } from '../../inputs/seeds/circumstances.ts';
import { seedsFor } from '../../inputs/seeds/seeds.ts';
import type { Input } from '../../inputs/types.ts';
import type { Campaign } from '../../rules/campaign.ts';
import { decides } from '../../rules/reaction.ts';
import { distinct, interleave, spread } from '../../support/lists.ts';
import { statesLeftFor } from './prelude.ts';
import { Waker } from './waker.ts';

const BATCH = 8;
/** The seeds for a hook that shows no sign of deciding anything. */
const GLANCE = 3;
/** The inputs that are tried in each circumstance at first. */
const VISIT = 4;

/** An awake hook is left once `patience` batches have shown no new answer, or `branches` answers are known. */
const BUDGETS = {
  quick: { runs: 120, own: 60, seeds: 80, lastVisit: 2, patience: 2, branches: 12 },
  deep: { runs: 1500, own: 500, seeds: 800, lastVisit: 32, patience: 4, branches: 40 },
};

type Budget = (typeof BUDGETS)[Campaign['depth']];

/** Looks for inputs that the hook refuses, approves or changes. They end up in `campaign.results`. */
export async function wake(campaign: Campaign): Promise<void> {
  const budget = BUDGETS[campaign.depth];
  const waker = new Waker(campaign, Math.min(budget.runs, Math.ceil(campaign.runsLeft() / 2)));
  const cases = campaign.settings.cases.flatMap((given) =>
    caseInputs(given, campaign.event, campaign.tools).slice(0, 1),
  );
  // A self-test groups its refused and its allowed cases.
  const own = waker.reaching([...cases, ...spread((campaign.selftest?.inputs ?? []).filter(isSendable), budget.own)]);
  // On the other events, the state decides more often than the input does.
  const goesByInput = campaign.tools.length > 0 || campaign.event.startsWith('UserPrompt');
  const seeds = waker.reaching(seedsFor(campaign, goesByInput && decides(campaign) ? budget.seeds : budget.seeds / 4));
  const plain = waker.reaching([controlInput(campaign, campaign.hook)]);
  const visitors = distinct(goesByInput ? [...interleave([seeds, own]), ...plain] : [...plain, ...own, ...seeds]);

  const isOfInterest = (): boolean => decides(campaign) || waker.isAwake() || campaign.depth === 'deep';
  await waker.try(
    isOfInterest() ? [...own, ...seeds.slice(0, BATCH)] : [...own.slice(0, BATCH), ...seeds.slice(0, GLANCE)],
  );
  for (const setting of campaign.settings.scenes) {
    await waker.visit(inSetting(setting, true), [...plain, ...visitors.slice(0, isOfInterest() ? 2 * BATCH : GLANCE)]);
  }
  if (isOfInterest()) await search(waker, campaign, { own, seeds, visitors }, budget);
}

/** The states that the code names come before the rarer seeds, since a slow hook may not get through both. */
async function search(
  waker: Waker,
  campaign: Campaign,
  inputs: Record<'own' | 'seeds' | 'visitors', Input[]>,
  budget: Budget,
): Promise<void> {
  const { own, seeds, visitors } = inputs;
  const circumstances = circumstancesFor(campaign);
  const named = circumstances.filter((circumstance) => circumstance.named);
  const [first, more] = [visitors.slice(0, VISIT), visitors.slice(VISIT, VISIT + BATCH)];
  for (const circumstance of named) {
    const wasAwake = waker.isAwake();
    if (wasAwake && circumstance.invented) continue;
    if ((await waker.visit(circumstance, first)) && !wasAwake) await waker.visit(circumstance, [...own, ...more]);
  }

  if (!waker.isAwake()) await waker.visitWhileSilent(await statesLeftFor(campaign), first);

  let idle = 0;
  for (let end = 2 * BATCH; end < seeds.length + BATCH; end += BATCH) {
    const known = waker.branches();
    if (waker.isAwake() && (idle >= budget.patience || known >= budget.branches)) return;
    await waker.try(seeds.slice(0, end));
    idle = waker.branches() > known ? 0 : idle + 1;

    if (end === 5 * BATCH) await waker.visitWhileSilent(named, more);
  }
  await waker.visitWhileSilent(circumstances, visitors.slice(0, budget.lastVisit));
}
