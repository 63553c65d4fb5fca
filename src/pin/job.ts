import type { Hook, Script } from '../discover/types.ts';
import { searched } from '../engine/campaigns.ts';
import { Findings } from '../engine/findings/finding.ts';
import { selftestLimitMs } from '../engine/options.ts';
import { startSelftests } from '../engine/selftests.ts';
import type { Session } from '../engine/session.ts';
import { decides } from '../mutate/pool.ts';
import { readable } from '../mutate/survivors.ts';
import { type Testbed, testbedFor } from '../mutate/testbed.ts';
import type { Campaign } from '../search/campaign.ts';
import type { Outline } from '../source/outline.ts';
import type { StoredFinding } from '../store/stored-finding.ts';
import { distinct } from '../support/lists.ts';
import { UserError } from '../support/user-error.ts';
import { canBeCase } from './cases.ts';
import { type Target, targetIn } from './target.ts';

/** A script that is ready to be given cases. */
export interface Job {
  bed: Testbed;
  outline: Outline;
  /** One for each way in which it is wired to the event that its test is about. */
  campaigns: Campaign[];
  target: Target;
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
  const woken = await Promise.all(hooks.map(async (hook) => searched(session, hook, (await selftestOf(hook)).run)));
  const usable: Campaign[] = woken.filter((campaign) => typeof campaign !== 'string');
  if (usable.length === 0) throw refuse(String(woken[0]));
  const event = finding?.input?.event ?? options.event;
  const candidates = usable.filter((campaign) => campaign.event === (event ?? campaign.event));
  const campaign = candidates.find(({ results }) => results.some((result) => canBeCase(result) && decides(result)));
  if (!campaign) throw refuse(whyUndecided(candidates));

  return {
    bed: testbedFor(session, script, campaign.hook.id),
    outline,
    campaigns: usable.filter((other) => other.event === campaign.event),
    target: await targetIn(script, outline, campaign),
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

function whyUndecided(campaigns: Campaign[]): string {
  if (campaigns.length === 0) return 'it is not wired to that event';
  return campaigns.some(({ results }) => results.some(decides))
    ? 'it decides only with certain files, branches or transcripts, which a written test does not set up'
    : 'it let every input pass, so the test could not fail. Run hook-selftests on it to see whether its refusals are ' +
        'dropped, or give it a case in hook-selftests.json';
}
