import { describeMishap } from '../../exec/mishap.ts';
import { missingProgram } from '../../exec/obstacle.ts';
import { hasPassed } from '../../exec/selftest/run.ts';
import type { Execution } from '../../sandbox/types.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { MARKER, TEST_BLOCK, unpublishGuard } from './examples.ts';
import { ignoresVariable } from './vacuous.ts';

export const failed: Rule = {
  id: 'selftest/failed',
  severity: 'error',
  summary: "A hook's embedded test exits non-zero or runs out of time.",
  about: `A marked script is run in the sandbox with \`CLAUDE_HOOK_SELFTEST=1\`, closed stdin and its own folder on PATH. Its exit
code decides: output on stderr, or the word FAIL, is no failure. \`--timeout\` sets the limit, 60 seconds by default.`,
  example: {
    fires: { script: unpublishGuard(MARKER + TEST_BLOCK, 'un-publish') },
    mended: { script: unpublishGuard(MARKER + TEST_BLOCK) },
  },

  judgeSelftest(run, { file, markerLine = 1 }) {
    const { execution } = run;
    if (hasPassed(execution) || ignoresVariable(run)) return undefined;
    const output = [execution.stdout.trimEnd(), execution.stderr.trimEnd()].filter(Boolean).join('\n');
    return { cause: 'failed', ...explain(execution), place: { file, line: markerLine, column: 1 }, output };
  },
};

function explain(execution: Execution): Pick<Diagnostic, 'message' | 'fix'> {
  const { exitCode, timedOut, mishap, ms, calls } = execution;
  const clearIt = 'If the test starts the hook again, clear the variable for that call: CLAUDE_HOOK_SELFTEST= "$0".';
  if (mishap) return { message: `The self-test was stopped: ${describeMishap(mishap)}.`, fix: clearIt };
  if (timedOut) {
    return {
      message: `The self-test did not end within ${Math.floor(ms / 100) / 10} s.`,
      fix: `${clearIt} If it is just slow, raise --timeout.`,
    };
  }
  const missing = missingProgram(execution);
  if (missing)
    return {
      message: `The self-test exits ${exitCode}. It needs ${missing}, which is not on PATH here.`,
      fix: `Install ${missing}.`,
    };
  const outward = [...new Set(calls.map(({ program }) => program))].join(', ');
  const standIns = outward && ` It called ${outward}, which in the sandbox answers nothing.`;
  return {
    message: `The self-test exits ${exitCode}.${standIns}`,
    fix: 'Mend the hook, or the case if the hook is right.',
  };
}
