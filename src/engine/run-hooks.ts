import pLimit from 'p-limit';
import type { Hook } from '../discover/types.ts';
import type { SelftestRun } from '../exec/types.ts';
import { notRun } from '../result/hooks.ts';
import type { HookResult } from '../result/types.ts';
import type { Rule } from '../rules/types.ts';
import type { CampaignSetup } from '../search/campaign.ts';
import type { Findings } from './findings/finding.ts';
import type { CheckOptions } from './options.ts';
import { startSelftests } from './selftests.ts';
import type { Session } from './session.ts';
import { withoutOthersDecisions } from './shared-coverage.ts';

const FUZZ_SECONDS = 60;

/** Runs the self-tests, and sends each hook its inputs. */
export async function runHooks(
  session: Session,
  hooks: Hook[],
  rules: Rule[],
  findings: Findings,
): Promise<HookResult[]> {
  const { options, jobs } = session;
  const selftestOf = startSelftests(session, hooks, rules, findings);
  const limits = limitsOf(options);
  // A deep search shares its time among all hooks. Otherwise a few at a time keep the jobs busy and the memory small.
  const turn = pLimit(limits?.deadline ? Number.POSITIVE_INFINITY : jobs + 3);

  const sendInputs = async (hook: Hook): Promise<Partial<HookResult>> => {
    if (options.command === 'selftest') return { why: 'only self-tests were asked for' };
    if (options.signal?.aborted) return { why: 'the run was interrupted' };
    // Loaded late, because `selftest` needs no generator.
    const { tryHook } = await import('./try-hook.ts');
    const tested = async (): Promise<SelftestRun | undefined> => (await selftestOf(hook)).run;
    return tryHook(session, hook, { rules, findings, tested, limits });
  };

  const results = await Promise.all(
    hooks.map(async (hook) => {
      // With cores to spare, the first inputs run beside the test. Otherwise waiting for it would only hold a turn.
      if (hooks.length > jobs) await selftestOf(hook);
      const [tested, result] = await Promise.all([selftestOf(hook), turn(() => sendInputs(hook))]);
      options.onProgress?.({ type: 'done', hook: hook.id });
      return { ...notRun(hook, ''), selftest: tested.status, ...result };
    }),
  );
  return results.map((result) => withoutOthersDecisions(result, results));
}

/** Only `fuzz` goes on until it is told to stop. */
function limitsOf({ command, time, runs }: CheckOptions): CampaignSetup['limits'] {
  const seconds = time ?? (runs === undefined ? FUZZ_SECONDS : undefined);
  return command === 'fuzz' ? { runs, deadline: seconds && performance.now() + seconds * 1000 } : undefined;
}
