import { steadyWords } from '../../exec/reading/answer.ts';
import { hasPassed } from '../../exec/selftest/run.ts';
import { describeStop } from '../../exec/stop-cause.ts';
import { missingIn } from '../../exec/unrunnable.ts';
import type { Execution } from '../../sandbox/types.ts';
import { distinct } from '../../support/lists.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { MARKER, TEST_BLOCK, unpublishGuard } from './examples.ts';
import { ignoresVariable } from './vacuous.ts';

const FAILED_CASE = /^\W*(FAIL(ED)?|not ok|\w*AssertionError)\b|^\s*[✗✘✖❌]/;
const COUNT = /\d+ (tests?|cases?|pass|fail)|failures=/i;
const MOST_CASES = 100;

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

  *checkSelftest(run, { file, markerLine = 1 }) {
    const { execution } = run;
    if (hasPassed(execution) || ignoresVariable(run)) return;
    const output = [execution.stdout.trimEnd(), execution.stderr.trimEnd()].filter(Boolean).join('\n');
    const place = { file, line: markerLine, column: 1 };
    for (const decision of failingCases(output))
      yield { cause: 'failed', decision, ...explain(execution), place, output };
  },
};

/** Each is a finding of its own, so that accepting one hides no other. Output with no such line counts as one case. */
function failingCases(output: string): string[] {
  const lines = output.split('\n').filter((line) => FAILED_CASE.test(line) && !COUNT.test(line));
  // What a case got, and any time or line number, may change while the case stays the same.
  const cases = distinct(
    lines.map((line) => line.replace(/\bgot\b\W*\S*|^\W*not ok \d+|[\d.]+ ?m?s\b|:\d+/g, '').trim()),
  );
  return cases.length > 0 ? cases.slice(0, MOST_CASES) : [steadyWords({ stdout: output.slice(-300), stderr: '' })];
}

function explain(execution: Execution): Pick<Diagnostic, 'message' | 'fix'> {
  const { exitCode, timedOut, stoppedBy, ms, calls } = execution;
  const clearIt = 'If the test starts the hook again, clear the variable for that call: CLAUDE_HOOK_SELFTEST= "$0".';
  if (stoppedBy) return { message: `The self-test was stopped: ${describeStop(stoppedBy)}.`, fix: clearIt };
  if (timedOut) {
    return {
      message: `The self-test did not end within ${Math.floor(ms / 100) / 10} s.`,
      fix: `${clearIt} If it is just slow, raise --timeout.`,
    };
  }
  const missing = missingIn(`${execution.stderr}\n${execution.stdout}`)?.name;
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
