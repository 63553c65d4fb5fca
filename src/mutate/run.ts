import { sumBy } from 'es-toolkit';
import pLimit from 'p-limit';
import type { Hook, Script } from '../discover/types.ts';
import { searched } from '../engine/campaigns.ts';
import type { Findings } from '../engine/findings/finding.ts';
import { startSelftests } from '../engine/selftests.ts';
import type { Session } from '../engine/session.ts';
import { hasPassed } from '../exec/selftest/run.ts';
import type { SelftestRun } from '../exec/types.ts';
import { notRun } from '../result/hooks.ts';
import type { HookResult } from '../result/types.ts';
import { weak } from '../rules/selftest/weak.ts';
import type { Rule } from '../rules/types.ts';
import type { Campaign } from '../search/campaign.ts';
import { mutationsOf } from './mutations.ts';
import { readable, survivorsOf } from './survivors.ts';
import { limitAfter, testbedFor } from './testbed.ts';
import { weaknesses } from './weaknesses.ts';
import { findWitnesses } from './witness.ts';

type Outcome = Partial<HookResult>;

/** Scores the self-test of each script once, however often the script is wired. */
export function mutateHooks(session: Session, hooks: Hook[], rules: Rule[], findings: Findings): Promise<HookResult[]> {
  const { options, jobs } = session;
  const selftestOf = startSelftests(session, hooks, rules, findings);
  const turn = pLimit(jobs);
  const started = new Map<string, Promise<Outcome>>();
  const unlessInterrupted = (error: unknown): Outcome => {
    if (options.signal?.aborted) return { why: 'the run was interrupted' };
    throw error;
  };

  const outcomeOf = async (hook: Hook): Promise<Outcome> => {
    const { script } = hook;
    const { run, status } = await selftestOf(hook);
    if (!script || !run) return { selftest: status, why: 'it has no self-test' };
    if (status !== 'passed') return { selftest: status, why: 'its self-test must pass first' };
    const uses = hooks.filter((other) => other.script?.path === script.path);
    const outcome =
      started.get(script.path) ?? turn(() => mutate(session, script, uses, run, findings)).catch(unlessInterrupted);
    started.set(script.path, outcome);
    return { selftest: status, ...(await outcome) };
  };

  return Promise.all(
    hooks.map(async (hook) => {
      const outcome = await outcomeOf(hook);
      options.onProgress?.({ type: 'done', hook: hook.id });
      return { ...notRun(hook, ''), ...outcome };
    }),
  );
}

async function mutate(
  session: Session,
  script: Script,
  hooks: Hook[],
  run: SelftestRun,
  findings: Findings,
): Promise<Outcome> {
  const outline = readable(script);
  if (typeof outline === 'string') return { why: outline };
  const bed = testbedFor(session, script, hooks[0]?.id ?? script.file);
  const clean = await bed.selftest(bed.control, limitAfter(run.execution));
  if (!hasPassed(clean)) return { why: 'its self-test fails on any change to the file, even a blank line' };

  const mutations = mutationsOf(script.language, script.source, outline);
  const survivors = await survivorsOf(bed, mutations, clean);
  const woken = survivors.length > 0 ? await Promise.all(hooks.map((hook) => searched(session, hook, run))) : [];
  const campaigns = woken.filter((campaign): campaign is Campaign => typeof campaign !== 'string');
  const witnesses = await findWitnesses({ bed }, campaigns, survivors);
  for (const diagnostic of weaknesses(script, witnesses)) findings.add(weak, diagnostic);

  const mutation = {
    mutants: mutations.length,
    killed: mutations.length - survivors.length,
    survived: witnesses.length,
  };
  const runs = sumBy(campaigns, ({ tally }) => tally.runs);
  const hindrance = campaigns.length > 0 ? campaigns.find(({ stopped }) => stopped)?.stopped?.why : woken[0];
  const why = hindrance && `the mutants that survived could not all be tried, since ${hindrance}`;
  return { status: why ? 'cut-short' : 'checked', why, runs, mutation };
}
