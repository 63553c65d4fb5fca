import { SELFTEST_VARIABLE } from '../../discover/scripts/marker.ts';
import { steadyWords } from '../../exec/reading/answer.ts';
import { isRefusal } from '../../exec/reading/outcome.ts';
import { hasPassed } from '../../exec/selftest/run.ts';
import type { SelftestRun } from '../../exec/types.ts';
import type { Execution } from '../../sandbox/types.ts';
import type { Rule } from '../types.ts';
import { MARKER, TEST_BLOCK, unpublishGuard } from './examples.ts';

const FAILED_CASE = /^\W*FAIL\b.*\bwant\w*=/m;
const RUN_THE_TEST = `Before stdin is read, run the test and exit when ${SELFTEST_VARIABLE} is set, to any value. The command pin writes one.`;

export const vacuous: Rule = {
  id: 'selftest/vacuous',
  severity: 'error',
  summary: 'A marked hook ignores the variable, or reports a failed case and exits 0.',
  about: `Most hooks exit 0 on closed stdin, which looks like a pass. So a marked script is also run without the variable, and
with the variable on an input that it refuses, to see whether the variable changes anything. A test that prints the
convention's \`FAIL want=\` line must exit non-zero.`,
  example: {
    fires: { script: unpublishGuard(MARKER) },
    mended: { script: unpublishGuard(MARKER + TEST_BLOCK) },
  },

  *checkSelftest(run, { file, markerLine = 1 }) {
    const place = { file, line: markerLine, column: 1 };
    const output = run.execution.stdout + run.execution.stderr;
    if (ignoresVariable(run)) {
      const message = `The script has the marker, but never looks at ${SELFTEST_VARIABLE}, so nothing is tested.`;
      yield { cause: 'no test', message, fix: RUN_THE_TEST, place };
      return;
    }
    if (!hasPassed(run.execution) || !FAILED_CASE.test(output)) return;
    const message = 'The self-test reports a failed case and exits 0, so it counts as passed.';
    const fix = 'Exit 1 when a case has failed. A flag that is set in a pipeline or $(...) is lost with that subshell.';
    yield { cause: 'failure ignored', message, fix, place, output };
  },

  async *experiment(campaign) {
    const { selftest, hook } = campaign;
    const refused = campaign.results.find(({ verdict }) => isRefusal(verdict));
    if (!selftest?.namesVariable || !refused || !hook.script || !isAlike(selftest.execution, selftest.withoutVariable))
      return;
    const scene = { ...refused.input.scene, env: { ...refused.input.scene?.env, [SELFTEST_VARIABLE]: '1' } };
    const { execution } = await campaign.try({ ...refused.input, scene }, { cold: true });
    // A test that has run does the same whatever is on stdin.
    if (isAlike(execution, selftest.execution) || execution.exitCode > 2) return;
    const message = `With ${SELFTEST_VARIABLE}=1 and closed stdin the script exits 0 without reaching its test.`;
    yield { cause: 'no test', message, fix: RUN_THE_TEST, names: SELFTEST_VARIABLE };
  },
};

export function ignoresVariable({ execution, withoutVariable, namesVariable }: SelftestRun): boolean {
  return !namesVariable && execution.exitCode < 126 && isAlike(execution, withoutVariable);
}

function isAlike(one: Execution, other: Execution | undefined): boolean {
  return one.exitCode === other?.exitCode && steadyWords(one) === steadyWords(other);
}
