import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acceptFindings, applyBaseline, BASELINE_FILE, readBaseline } from '../../src/store/baseline.ts';
import { scratchFolder, writeFiles } from '../helpers/project.ts';
import { aFinding, aHook, aReport, bash } from '../helpers/report.ts';

const VERSION_1 = readFileSync(new URL('fixtures/version-1/hook-selftests.baseline.json', import.meta.url), 'utf8');
const WIRING = '.claude/settings.json';

/** A project whose baseline holds the findings of this report. */
function accepted(report) {
  const root = scratchFolder();
  writeFiles(root, { 'guard.sh': '', 'other.sh': '', [WIRING]: '{}' });
  acceptFindings(aReport(report), root, true);
  return root;
}

const textOf = (root) => readFileSync(join(root, BASELINE_FILE), 'utf8');
const idsIn = (root) => readBaseline(root).map(({ id }) => id);

test('without a baseline the report is as it was', () => {
  const report = aReport({ findings: [aFinding()] });
  expect(applyBaseline(report, scratchFolder(), true)).toEqual(report);
});

test.each([VERSION_1, `\uFEFF${VERSION_1.replaceAll('\n', '\r\n')}`])('version 1 hides its findings alone', (text) => {
  const root = scratchFolder();
  writeFiles(root, { [BASELINE_FILE]: text });
  const findings = ['0a1b2c3d4e5f', 'f5e4d3c2b1a0', 'new'].map((id) => aFinding({ id }));
  const report = applyBaseline(aReport({ findings }), root, true);
  expect(report).toMatchObject({ findings: [{ id: 'new' }], baseline: { accepted: 2, stale: [] } });
});

test('the file is sorted, and is the same after lines have moved', () => {
  const findings = [aFinding({ id: 'b', file: 'other.sh' }), aFinding({ id: 'c' }), aFinding({ id: 'a' })];
  const moved = findings.toReversed().map((finding) => ({ ...finding, line: 99 }));
  expect(idsIn(accepted({ findings }))).toEqual(['a', 'c', 'b']);
  expect(textOf(accepted({ findings: moved }))).toBe(textOf(accepted({ findings })));
});

const ofFile = { findings: [aFinding({ hook: null, file: WIRING })] };
const ofUser = {
  hooks: [aHook({ wiring: { file: '~/.claude/settings.json' } })],
  findings: [aFinding({ file: '~/a' })],
};
const brokenWiring = aFinding({ id: 'other', hook: null, file: WIRING, rule: 'wiring/invalid' });

test.each([
  ['its hook was checked', {}, {}, false, true],
  ['its hook was taken out of the wiring', {}, { hooks: [] }, true, true],
  ['its wiring file was mended', ofFile, { hooks: [] }, true, true],
  ['a fuzzed hook was taken out', { command: 'fuzz' }, { hooks: [] }, true, true],
  ['its hook is outside the paths', {}, { hooks: [] }, false, false],
  ['its wiring file is outside the paths', ofFile, { hooks: [] }, false, false],
  ['its hook was not run', {}, { hooks: [aHook({ status: 'not-run' })] }, true, false],
  ['its hook was cut short', {}, { hooks: [aHook({ status: 'cut-short' })] }, true, false],
  ['broken wiring hides its hook', {}, { hooks: [], findings: [brokenWiring] }, true, false],
  ['its file cannot be read', {}, { problems: [{ file: 'guard.sh' }] }, true, false],
  ['its script is checked only by name', { hooks: [aHook({ wiring: null })] }, { hooks: [] }, true, false],
  ['it is in the user settings', ofUser, { hooks: [] }, true, false],
  ['only fuzz finds it', { command: 'fuzz' }, {}, true, false],
  ['only mutate finds it', { command: 'mutate' }, {}, true, false],
  ['only the self-tests ran', {}, { command: 'selftest' }, true, false],
  ['another seed missed it', {}, { command: 'fuzz' }, true, false],
  ['the run was interrupted', {}, { interrupted: true }, true, false],
  ['there was no sandbox', {}, { sandbox: null, sandboxFailure: 'None works.' }, true, false],
])('an entry is not found, and %s', (_, before, now, wholeProject, isStale) => {
  const root = accepted({ findings: [aFinding()], ...before });
  expect(applyBaseline(aReport(now), root, wholeProject).baseline.stale.length > 0).toBe(isStale);
  acceptFindings(aReport(now), root, wholeProject);
  expect(idsIn(root).includes(aFinding().id)).toBe(!isStale);
});

test('an entry whose script was deleted is stale in any check', () => {
  const root = accepted({ findings: [aFinding()] });
  rmSync(join(root, 'guard.sh'));
  const { stale } = applyBaseline(aReport({ hooks: [] }), root).baseline;
  expect(stale).toEqual([{ id: aFinding().id, rule: 'guard/bypass', file: 'guard.sh' }]);
});

test('only the small inputs of fuzz are kept', () => {
  const findings = [aFinding({ id: 'a' }), aFinding({ id: 'b', input: bash('x'.repeat(100_000)) })];
  const inputs = (command) => readBaseline(accepted({ command, findings })).map(({ input }) => input?.fields);
  expect(inputs('fuzz')).toEqual([bash('env git push'), undefined]);
  expect(inputs('check')).toEqual([undefined, undefined]);
});

test.each([
  ['{"version": 3, "entries": {}}', ':1:2: This file is of version 3, and this release reads'],
  ['{"version": 1, "findings": [\n{"id": 7}]}', ':2:2: Expected string, got 7.'],
  ['{"findings": []}', ':1:1: "version" is missing.'],
  [VERSION_1.slice(0, 200), 'Not valid JSON'],
])('a file that cannot be read is refused, and never overwritten', (text, message) => {
  const root = scratchFolder();
  writeFiles(root, { [BASELINE_FILE]: text });
  expect(() => applyBaseline(aReport(), root)).toThrow(message);
  expect(() => acceptFindings(aReport({ findings: [aFinding()] }), root, true)).toThrow(message);
  expect(textOf(root)).toBe(text);
});
