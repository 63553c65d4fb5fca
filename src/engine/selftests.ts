import type { Hook } from '../discover/types.ts';
import { observeSelftest } from '../exec/selftest/run.ts';
import type { SelftestRun } from '../exec/types.ts';
import { wasShutOut } from '../exec/unrunnable.ts';
import type { HookResult } from '../result/types.ts';
import type { Rule } from '../rules/types.ts';
import type { Findings } from './findings/finding.ts';
import { selftestLimitMs } from './options.ts';
import type { Session } from './session.ts';

export interface Tested {
  run?: SelftestRun;
  status: HookResult['selftest'];
}

/** Starts the test of each marked script once, however often it is wired. The longest is likely to be the largest. */
export function startSelftests(
  session: Session,
  hooks: Hook[],
  rules: Rule[],
  findings: Findings,
): (hook: Hook) => Promise<Tested> {
  const { sandbox, project, options } = session;
  const settings = { timeoutMs: selftestLimitMs(options), capture: options.command !== 'selftest' };
  const started = new Map<string, Promise<Tested>>();
  const size = ({ script }: Hook): number => script?.source.length ?? 0;

  for (const hook of hooks.toSorted((a, b) => size(b) - size(a))) {
    const { script } = hook;
    if (script?.markerLine === undefined || started.has(script.path)) continue;
    const test = async (): Promise<Tested> => {
      const run = await observeSelftest(sandbox.run, project, script, settings);
      if (sandbox.backend !== 'unshare' && wasShutOut(run.execution)) return { run, status: 'not-run' };
      let status: Tested['status'] = 'passed';
      for (const rule of rules) {
        for (const diagnostic of rule.checkSelftest?.(run, script) ?? []) {
          findings.add(rule, diagnostic, hook);
          status = 'failed';
        }
      }
      return { run, status };
    };
    const unlessInterrupted = (error: unknown): Tested => {
      if (options.signal?.aborted) return { status: 'not-run' };
      throw error;
    };
    const tested = test().catch(unlessInterrupted);
    tested.catch(() => {}); // It is awaited when its hook's turn comes.
    started.set(script.path, tested);
  }
  return async ({ script }) => (await started.get(script?.path ?? '')) ?? { status: 'absent' };
}
