import { beforeAll, describe, test } from 'vitest';
import { check } from '../api/check.ts';
import type { CheckOptions } from '../engine/options.ts';
import { findScope } from '../engine/scope/scope.ts';
import { findingBlocks } from '../report/text/findings.ts';
import { painter } from '../report/text/paint.ts';
import { fails, usualFailOn } from '../result/severity.ts';
import type { Report } from '../result/types.ts';
import { UserError } from '../support/user-error.ts';

export interface SuiteOptions extends CheckOptions {
  /** The least severity that fails a test: `error` by default, and `warning` for `fuzz` and `mutate`. */
  failOn?: 'error' | 'warning';
}

/** Declares one test for each hook, and one for the files that wire them. They share one run of `check`. */
export function testHooks(options: SuiteOptions = {}): void {
  const { command, failOn = usualFailOn(command) } = options;
  const { listed } = findScope(options);
  let report: Report;

  const assertClean = (hook: string | null, problems: string[] = []): void => {
    const failing = report.findings.filter((one) => one.hook === hook && fails(one, failOn));
    const blocks = [...findingBlocks(failing, painter()), ...problems];
    if (blocks.length > 0) throw new Error(`\n${blocks.join('\n\n')}`);
  };

  describe('hooks', () => {
    // The engine has its own time limits, so vitest's is turned off.
    beforeAll(async () => {
      report = await check(options);
      if (report.sandboxFailure) throw new UserError(report.sandboxFailure);
    }, 0);

    test('wiring', () =>
      assertClean(
        null,
        report.problems.map(({ file, cause }) => `${file}: ${cause}`),
      ));

    for (const { id } of listed) {
      test(id, ({ skip }) => {
        assertClean(id);
        const result = report.hooks.find((hook) => hook.id === id);
        const isTested = result?.selftest === 'passed' && (command === 'selftest' || !result.wiring);
        if (result?.status === 'not-run' && !isTested) skip(result.why);
      });
    }
  });
}
