import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { appended } from '../../src/pin/settings/append.ts';
import { cli, git, jsonReport, makeProject, writeFiles } from '../helpers/project.ts';

const WIRING = '.claude/settings.json';
const read = (root, name = 'hook-selftests.json') => readFileSync(join(root, name), 'utf8');

async function unmetCases(root) {
  const { findings } = await jsonReport(root);
  return findings.filter(({ rule }) => rule === 'guard/case').map(({ message }) => message);
}

test('a command string gets cases in the settings, which hold it to its call and its answer', async () => {
  const command = 'grep -q \'"stop_hook_active":true\' || ruff check src >&2 || exit 2';
  const root = makeProject({ wire: { event: 'Stop', handler: { command } } });
  expect((await cli(root, ['pin', WIRING, '--write'])).stdout).toMatch(/^Added \d cases to hook-selftests.json.$/m);
  expect(await unmetCases(root)).toEqual([]);
  expect((await cli(root, ['pin', WIRING, '--write'])).stdout).toBe('hook-selftests.json needs no more cases.');

  writeFiles(root, { [WIRING]: read(root, WIRING).replace('check src', 'format src').replace('exit 2', 'true') });
  const unmet = (await unmetCases(root)).join('\n');
  expect(unmet).toContain('The hook starts ruff without "check src".');
  expect(unmet).toContain('the case expects "block"');
});

test('so does a script whose own test would change the system', async () => {
  const script = '#!/bin/sh\nln -s a /usr/bin/no-such-folder/a 2>/dev/null\necho Linked.\n';
  const root = makeProject({ wire: { event: 'SessionStart' }, script });
  expect((await cli(root, ['pin', '.claude/hooks/hook', '--write'])).stdout).toContain('cannot set up');
  expect(git(root, 'status', '--porcelain')).toBe('?? hook-selftests.json');
  writeFiles(root, { '.claude/hooks/hook': script.replace('echo', ':') });
  expect(await unmetCases(root)).toEqual(['The hook does not print "Linked".']);
});

test('the other hooks of a wiring file are named', async () => {
  const commands = ['echo Hello', 'true', '"$CLAUDE_PROJECT_DIR"/hook.sh'];
  const hooks = { SessionStart: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] };
  const root = makeProject({ files: { [WIRING]: JSON.stringify({ hooks }), 'hook.sh': '#!/bin/sh\n' } });
  const { stdout } = await cli(root, ['pin', WIRING]);
  expect(stdout).toMatch(/"says": "Hello".*^hook.sh is a script.*^SessionStart:\S+ gets no cases: it did nothing/ms);
});

test('a command string that teammates do not have gets none', async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'echo Hello' }] }] };
  const root = makeProject({ files: { '.claude/settings.local.json': JSON.stringify({ hooks }) } });
  const { exitCode, stderr } = await cli(root, ['pin', '.claude/settings.local.json', '--write']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('Move the command into a script')]);
});

test.each([
  ['{}', '{\n  "a": {\n    "b": [\n      1,\n      {"c": 2}\n    ]\n  }\n}'],
  ['{ "a": { "b": [0] } }\n', '{ "a": { "b": [0,\n  1,\n  {"c": 2}\n] } }\n'],
  [
    '\uFEFF{\r\n\t"a": {\r\n\t\t"é": 0 // Mine.\r\n\t}\r\n}\r\n',
    '\uFEFF{\r\n\t"a": {\r\n\t\t"é": 0, // Mine.\r\n\t\t"b": [\r\n\t\t\t1,\r\n\t\t\t{"c": 2}\r\n\t\t]\r\n\t}\r\n}\r\n',
  ],
  ['{"a": {"b": [0 /* , */, ]}}', '{"a": {"b": [0 /* , */,\n  1,\n  {"c": 2}\n]}}'],
])('values are added to %j, which keeps its form', (before, after) => {
  expect(appended(before, ['a', 'b'], [1, { c: 2 }])).toBe(after);
});
