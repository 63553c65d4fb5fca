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
import type { StoredFinding } from '../store/stored-finding.ts';
import { distinct } from '../support/lists.ts';
import { UserError } from '../support/user-error.ts';
import { casesFor } from './cases.ts';
import { canBeCase } from './expectations.ts';
import { rootOf } from './harness.ts';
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

export async function prepareJob(session: Session, hooks: Hook[], finding?: StoredFinding): Promise<Job> {
  const script = onlyScript(hooks);
  const refuse = (why: string): UserError => new UserError(`${script.file} cannot be given a test: ${why}.`);
  const outline = readable(script);
  if (typeof outline === 'string') throw refuse(outline);

  const { project, options } = session;
  const selftestOf = startSelftests(session, hooks, [], new Findings(project, options));
  const searches = await Promise.all(hooks.map(async (hook) => searched(session, hook, (await selftestOf(hook)).run)));
  const usable: Campaign[] = searches.filter((campaign) => typeof campaign !== 'string');
  if (usable.length === 0) throw refuse(String(searches[0]));
  await Promise.all(usable.map(addPlainRuns));
  const event = finding?.input?.event ?? options.event;
  const candidates = usable.filter((campaign) => campaign.event === (event ?? campaign.event));
  const campaign = maxBy(candidates, decisionCount);
  if (!campaign) throw refuse('it is not wired to that event');
  if (decisionCount(campaign) === 0) throw refuse(whyUndecided(campaign));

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
    timeoutMs: selftestLimitMs(options),
  };
}

function onlyScript(hooks: Hook[]): Script {
  const [script, ...others] = distinct(
    hooks.map((hook) => hook.script),
    (one) => one?.path,
  );
  if (script && others.length === 0) return script;
  const names = [script, ...others].flatMap((one) => one?.file ?? []);
  throw new UserError(`Name one hook script${names.length > 0 ? `, such as ${names[0]}` : ': this hook has none'}.`);
}

function decisionCount(campaign: Campaign): number {
  return poolOf(campaign, (run) => canBeCase(run, campaign)).decisions.length;
}

function whyUndecided({ decisions }: Campaign): string {
  return decisions.size > 0
    ? 'each of its decisions is an error to the client, or needs a scene that a test cannot set up. Run hook-selftests on it'
    : 'it did nothing on any input, so the test could not fail. Give it a case in hook-selftests.json that makes it act';
}
