import { createRequire } from 'node:module';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { render } from '../../../src/report/formats/sarif.ts';
import { aFinding, aHook, aReport, HOSTILE, reportFullOf } from '../../helpers/report.ts';

const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
const isSarif = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

function runOf(report) {
  const log = JSON.parse(render(report));
  isSarif(log);
  expect(isSarif.errors).toBeNull();
  return log.runs[0];
}

test('a result has all that code scanning needs', () => {
  const { results, tool } = runOf(aReport({ findings: [aFinding({ severity: 'note' })] }));
  expect(results).toMatchObject([
    {
      ruleId: 'guard/bypass',
      level: 'note',
      message: { text: expect.stringContaining('It slips by.\nrefused: git push\npassed: env git push\nfix: Parse') },
      locations: [{ physicalLocation: { artifactLocation: { uri: 'guard.sh' }, region: { startLine: 3 } } }],
      partialFingerprints: { primaryLocationLineHash: aFinding().id },
    },
  ]);
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('guard/bypass');
  for (const { shortDescription, fullDescription, help } of tool.driver.rules) {
    for (const { text } of [shortDescription, fullDescription]) expect(text).toMatch(/^.{1,1024}$/s);
    expect(help.text).not.toBe('');
  }
});

test.each([
  ['my hooks/é#1?.sh', { uri: 'my%20hooks/%C3%A9%231%3F.sh', uriBaseId: '%SRCROOT%' }],
  ['~/.claude/a.sh', { uri: '.claude/a.sh', uriBaseId: 'HOME' }],
  ['/etc/claude-code/a.json', { uri: 'file:///etc/claude-code/a.json' }],
])('%s is a valid address', (file, location) => {
  const [result] = runOf(aReport({ findings: [aFinding({ file })] })).results;
  expect(result.locations[0].physicalLocation.artifactLocation).toEqual(location);
});

test('hostile text makes no placeholder and no link', () => {
  const [{ message }] = runOf(reportFullOf(HOSTILE)).results;
  expect(message.text).toContain('{{0}} [link\\]\\(https://example.invalid)');
});

test('a run without a sandbox is no success', () => {
  const hooks = [aHook({ status: 'not-run', why: 'there is no sandbox' })];
  const [invocation] = runOf(aReport({ hooks, sandbox: null, sandboxFailure: 'None works.' })).invocations;
  expect(invocation.executionSuccessful).toBe(false);
  expect(invocation.toolExecutionNotifications.map(({ message }) => message.text)).toEqual([
    'No hook was run. None works.',
    'guard: there is no sandbox',
  ]);
});
