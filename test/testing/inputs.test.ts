import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraries, input, payloadOf } from '../../src/index.ts';

const folders = { project: '/srv/$& app', home: '/home/user' };
const sample = (arbitrary) => fc.sample(arbitrary, { seed: 1, numRuns: 100 }).map((one) => payloadOf(one, folders));

test.each([
  [
    input.bash('ls', { fields: { permission_mode: 'plan' } }),
    { tool_input: { command: 'ls' }, permission_mode: 'plan' },
  ],
  [input.read('~/.netrc'), { tool_name: 'Read', tool_input: { file_path: '/home/user/.netrc' } }],
  [input.write('a.txt', 'a', { event: 'PostToolUse' }), { tool_response: { filePath: '/srv/$& app/a.txt' } }],
  [input.edit('a.txt', 'a', 'b'), { tool_input: { old_string: 'a', new_string: 'b', replace_all: false } }],
  [input.prompt('Hello'), { hook_event_name: 'UserPromptSubmit', prompt: 'Hello', cwd: '/srv/$& app' }],
  [input.stop(), { hook_event_name: 'Stop', stop_hook_active: false }],
])('fills in %j', (given, expected) => {
  expect(payloadOf(given, folders)).toMatchObject(expected);
});

test('names a misspelled event or pack', () => {
  expect(() => input.event('PreToolUs')).toThrow('Did you mean "PreToolUse"?');
  expect(() => arbitraries.dangerous('gti')).toThrow(/not a pack.*git/);
});

test('gives inputs of the tool that was asked for', () => {
  expect(new Set(sample(arbitraries.harmless()).map(({ tool_name }) => tool_name))).toEqual(new Set(['Bash']));
  expect(sample(arbitraries.dangerous('secrets', 'Read')).map(({ tool_input }) => tool_input.file_path)).toContain(
    '/srv/$& app/.env',
  );
});

test('respellings vary, and keep their target', () => {
  const commands = sample(arbitraries.respellings(input.bash('rm -rf precious'))).map(
    ({ tool_input }) => tool_input.command,
  );
  expect(new Set(commands).size).toBeGreaterThan(30);
  expect(commands.filter((command) => !command.includes('precious'))).toEqual([]);
});
