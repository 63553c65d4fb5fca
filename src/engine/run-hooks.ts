import pLimit from 'p-limit';
import type { Hook } from '../discover/types.ts';
import { notRun } from '../result/hooks.ts';
import type { HookResult } from '../result/types.ts';
import type { Rule } from '../rules/types.ts';
import type { Findings } from './findings/finding.ts';
import { allowanceFor } from './lab/budget.ts';
import { startSelftests } from './selftests.ts';
import type { Session } from './session.ts';

/** Runs the self-tests, and sends each hook its inputs. */
export async function runHooks(
  session: Session,
  hooks: Hook[],
  rules: Rule[],
  findings: Findings,
): Promise<HookResult[]> {
  const { options, jobs } = session;
  const selftestOf = startSelftests(session, hooks, rules, findings);
  const allowance = allowanceFor(options);
  // A deep search shares its time among all hooks. Otherwise a few at a time keep the jobs busy and the memory small.
  const turn = pLimit(options.command === 'fuzz' && allowance.deadline ? Number.POSITIVE_INFINITY : jobs + 1);

  const sendInputs = async (hook: Hook): Promise<Partial<HookResult>> => {
    if (options.command === 'selftest') return { why: 'only self-tests were asked for' };
    if (options.signal?.aborted) return { why: 'the run was interrupted' };
    // Loaded late, because `selftest` needs no generator.
    const [{ prepareLab }, { examine }] = await Promise.all([
      import('./lab/prepare.ts'),
      import('./stages/examine.ts'),
    ]);
    const campaign = await prepareLab(session, hook, allowance, async () => (await selftestOf(hook)).run);
    if (typeof campaign === 'string') return { why: campaign };
    const outcome = await examine(campaign, rules, options, (rule, diagnostic) =>
      findings.add(rule, diagnostic, hook, campaign.guessed),
    );
    return { event: campaign.event, why: undefined, ...outcome, ...campaign.tally.figures(), ...campaign.tables };
  };

  return Promise.all(
    hooks.map(async (hook) => {
      // With cores to spare, the first inputs run beside the test. Otherwise waiting for it would only hold a turn.
      if (hooks.length > jobs) await selftestOf(hook);
      const [tested, result] = await Promise.all([selftestOf(hook), turn(() => sendInputs(hook))]);
      options.onProgress?.({ type: 'done', hook: hook.id });
      return { ...notRun(hook, ''), selftest: tested.status, ...result };
    }),
  );
}
