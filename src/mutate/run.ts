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
import { findDifferences } from './differences.ts';
import { mutantsOf } from './mutations.ts';
import { addPlainRuns } from './pool.ts';
import { limitAfter, runnerFor } from './runner.ts';
import { readable, survivorsOf } from './survivors.ts';
import { weakness } from './weaknesses.ts';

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
  const runner = runnerFor(session, script, hooks[0]?.id ?? script.file);
  const clean = await runner.selftest(runner.control, limitAfter(run.execution));
  if (!hasPassed(clean)) return { why: 'its self-test fails on any change to the file, even a blank line' };

  const searches = await Promise.all(hooks.map((hook) => searched(session, hook, run)));
  const campaigns = searches.filter((campaign): campaign is Campaign => typeof campaign !== 'string');
  await Promise.all(campaigns.map(addPlainRuns));
  const mutants = mutantsOf(script, outline, campaigns);
  const survivors = await survivorsOf(runner, mutants, clean);
  const differences = await findDifferences(runner, campaigns, survivors);
  for (const difference of differences) findings.add(weak, weakness(script, difference));

  const mutation = { mutants: mutants.length, killed: mutants.length - survivors.length, survived: differences.length };
  const why = whyInDoubt(mutation, campaigns.length === 0 ? String(searches[0]) : undefined);
  return { status: why ? 'cut-short' : 'checked', why, runs: sumBy(campaigns, ({ tally }) => tally.runs), mutation };
}

function whyInDoubt(
  { mutants, killed, survived }: NonNullable<HookResult['mutation']>,
  unsearched?: string,
): string | undefined {
  if (unsearched && killed < mutants) return `the mutants that its test passes could not be tried, since ${unsearched}`;
  return killed + survived === 0 ? 'no mutant was seen to behave otherwise, so its test has no score' : undefined;
}
