import type { FailOn } from '../../result/severity.ts';
import { fails } from '../../result/severity.ts';
import type { Finding, HookResult, Report } from '../../result/types.ts';
import { findingText } from '../evidence.ts';
import { type Markup, markup } from '../markup.ts';
import { pathFromTop } from '../path-from-top.ts';

interface TestCase {
  name: string;
  outcome?: { kind: 'failure' | 'error' | 'skipped'; message: string; text?: string };
  place?: Pick<Finding, 'file' | 'line'>;
}

/** A suite for each hook. Only what fails the run is a failure; a lesser finding and a hook that did not run are skipped. */
export function render(report: Report, failOn: FailOn = 'error'): string {
  const suites = new Map(report.hooks.map((hook) => [hook.id, hookCases(hook)]));
  const add = (suite: string, test: TestCase): unknown => suites.set(suite, [...(suites.get(suite) ?? []), test]);
  for (const finding of report.findings) {
    const place = { file: pathFromTop(finding.file, report), line: finding.line };
    add(finding.hook ?? finding.file, { ...findingCase(finding, failOn), place });
  }
  for (const { file, cause } of report.problems)
    add(file, { name: 'is read', outcome: { kind: 'skipped', message: cause } });
  const abort = report.interrupted ? 'The run was interrupted.' : report.sandboxFailure;
  if (abort) add('hook-selftests', { name: 'runs to its end', outcome: { kind: 'error', message: abort } });

  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="hook-selftests" ${counts([...suites.values()].flat())} time="${report.seconds.toFixed(3)}">
${[...suites].map(([name, tests]) => suiteOf(name, tests))}</testsuites>
`.source;
}

function hookCases({ selftest, status, runs, why }: HookResult): TestCase[] {
  const skipped = { kind: 'skipped', message: why ?? status } as const;
  return [
    // A failed self-test is among the findings.
    ...(selftest === 'passed' ? [{ name: 'passes its self-test' }] : []),
    ...(status !== 'checked' ? [{ name: 'is tried on inputs', outcome: skipped }] : []),
    ...(status === 'checked' && runs > 0 ? [{ name: 'is tried on inputs' }] : []),
  ];
}

function findingCase(finding: Finding, failOn: FailOn): TestCase {
  const { id, rule, severity, message } = finding;
  const outcome = { message: `${severity}: ${message}`, text: findingText(finding) };
  return {
    name: `${rule} ${id}`,
    outcome: { kind: fails(finding, failOn) ? 'failure' : 'skipped', ...outcome },
  };
}

function suiteOf(suite: string, tests: TestCase[]): Markup {
  const lines = tests.map(({ name, place, outcome }) => {
    const where = place && markup` file="${place.file}" line="${place.line}"`;
    const body = outcome && markup`<${outcome.kind} message="${outcome.message}">${outcome.text}</${outcome.kind}>`;
    return markup`    <testcase classname="${suite}" name="${name}"${where}>${body}</testcase>\n`;
  });
  return markup`  <testsuite name="${suite}" ${counts(tests)}>\n${lines}  </testsuite>\n`;
}

function counts(tests: TestCase[]): Markup {
  const count = (kind: string): number => tests.filter(({ outcome }) => outcome?.kind === kind).length;
  return markup`tests="${tests.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}"`;
}
