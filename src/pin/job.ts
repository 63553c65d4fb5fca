import { maxBy } from 'es-toolkit';
import type { Hook, Script } from '../discover/types.ts';
import { searched } from '../engine/campaigns.ts';
import { Findings } from '../engine/findings/finding.ts';
import { selftestLimitMs } from '../engine/options.ts';
import { startSelftests } from '../engine/selftests.ts';
import type { Session } from '../engine/session.ts';
import { addPlainRuns, poolOf } from '../mutate/pool.ts';
import { type Runner, runnerFor } from '../mutate/runner.ts';
import { readable } from '../mutate/survivors.ts';
import type { Campaign } from '../search/campaign.ts';
import type { Outline } from '../source/outline.ts';
import { UserError } from '../support/user-error.ts';
import { casesFor } from './cases.ts';
import { canBeCase } from './expectations.ts';
import { rootOf } from './harness.ts';
import { addStubbedRuns } from './programs.ts';
import { type Row, type Target, targetIn } from './target.ts';
import type { Expectation } from './types.ts';

/** A script that is ready to be given cases. */
export interface Job {
  runner: Runner;
  outline: Outline;
  /** One for each way in which it is wired to the event that its test is about. */
  campaigns: Campaign[];
  target: Target;
  /** The rows that the test could take for an expectation, the best first. */
  rowsFor(expectation: Expectation): Row[];
  /** For one run of its test. */
  timeoutMs: number;
}

export class NoTest extends UserError {
  constructor(file: string, why: string, details: string[] = []) {
    super([`${file} cannot be given a test: ${why}.`, ...details].join('\n'));
  }
}

/** Those of the hooks that can be tried, each after its search. */
export async function campaignsOf(session: Session, hooks: Hook[], file: string): Promise<Campaign[]> {
  const selftestOf = startSelftests(session, hooks, [], new Findings(session.project, session.options));
  const searches = await Promise.all(hooks.map(async (hook) => searched(session, hook, (await selftestOf(hook)).run)));
  const usable: Campaign[] = searches.filter((campaign) => typeof campaign !== 'string');
  if (usable.length === 0) throw new NoTest(file, String(searches[0]));
  await Promise.all(usable.map(addStubbedRuns));
  await Promise.all(usable.map(addPlainRuns));
  return usable;
}

export async function prepareJob(
  session: Session,
  script: Script,
  usable: Campaign[],
  event = session.options.event,
): Promise<Job> {
  const outline = readable(script);
  if (typeof outline === 'string') throw new NoTest(script.file, outline);
  const candidates = usable.filter((campaign) => campaign.event === (event ?? campaign.event));
  const campaign = maxBy(candidates, decisionCount);
  if (!campaign) throw new UserError(`${script.file} is not wired to ${event}.`);
  if (decisionCount(campaign) === 0) throw new NoTest(script.file, whyUndecided([campaign]));

  const target = await targetIn(script, outline, campaign);
  const rowsFor = (expectation: Expectation): Row[] =>
    casesFor(expectation, session.allHooks(), rootOf(campaign, script))
      .filter((testCase) => target.takes(expectation, testCase))
      .map((testCase) => ({ expectation, testCase }));

  return {
    runner: runnerFor(session, script, campaign.hook.id),
    outline,
    campaigns: usable.filter((other) => other.event === campaign.event),
    target,
    rowsFor,
    timeoutMs: selftestLimitMs(session.options),
  };
}

function decisionCount(campaign: Campaign): number {
  return poolOf(campaign, (run) => canBeCase(run, campaign)).decisions.length;
}

export function whyUndecided(campaigns: Campaign[]): string {
  return campaigns.some(({ decisions }) => decisions.size > 0)
    ? 'each of its decisions is an error to the client, or needs a scene that a test cannot set up. Run hook-selftests on it'
    : 'it did nothing on any input, so the test could not fail. Give it a case in hook-selftests.json that makes it act';
}
