import fc from 'fast-check';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { render } from '../../../src/report/formats/junit.ts';
import { aFinding, aHook, aReport, HOSTILE, reportFullOf } from '../../helpers/report.ts';

const XML_CHARACTERS = /^[\t\n\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]*$/u;
const isArray = (name) => ['testsuite', 'testcase'].includes(name);
const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', isArray });

function suitesOf(report, failOn) {
  const xml = render(report, failOn);
  expect(XMLValidator.validate(xml)).toBe(true);
  expect(xml).toMatch(XML_CHARACTERS);
  return parser.parse(xml).testsuites;
}

const findings = ['error', 'warning', 'note'].map((severity) => aFinding({ id: severity, severity }));

test.each([
  ['error', '1', '2'],
  ['warning', '2', '1'],
  ['never', '0', '3'],
])('with --fail-on %s, the failures are what fails the run', (failOn, failures, skipped) => {
  const counts = { tests: '5', failures, skipped, errors: '0' };
  expect(suitesOf(aReport({ findings }), failOn)).toMatchObject({
    ...counts,
    testsuite: [{ name: 'guard', ...counts }],
  });
});

test('a hook that did not run is skipped, and a run that did not finish has an error', () => {
  const hooks = [aHook({ selftest: 'absent', status: 'not-run', why: 'it needs uv' })];
  expect(suitesOf(aReport({ hooks, interrupted: true })).testsuite).toMatchObject([
    { testcase: [{ skipped: { message: 'it needs uv' } }] },
    { testcase: [{ error: { message: 'The run was interrupted.' } }] },
  ]);
});

test('hostile text comes back as text', () => {
  const { failure } = suitesOf(reportFullOf(HOSTILE)).testsuite[0].testcase.find((testcase) => testcase.failure);
  expect(failure['#text']).toContain(HOSTILE.split('\n').slice(0, 2).join('\n'));
});

test('any text gives well-formed XML', () => {
  const unit = fc.nat(0xffff).map((code) => String.fromCharCode(code));
  const texts = fc.oneof(fc.string({ unit: 'binary-ascii' }), fc.string({ unit }));
  const property = fc.property(texts, (text) => suitesOf(reportFullOf(text)).failures === '1');
  fc.assert(property, { seed: 1 });
});
