import { expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { discover } from '../../src/discover/discover.ts';
import { observeSelftest } from '../../src/exec/selftest/run.ts';
import { makeProject } from '../helpers/project.ts';
import { sandboxFor } from '../helpers/sandbox.ts';
import { findingsOf, onWord, verdictsOf } from './support.ts';

const marked = (body, shebang = '/bin/sh') => `#!${shebang}\n# CLAUDE_HOOK_SELFTEST\n${body}\n`;
const testing = (body) => marked(`if [ -n "$CLAUDE_HOOK_SELFTEST" ]; then ${body}; fi`);
const only = { command: 'selftest' };

test.each([
  ['says FAIL in a passing summary', testing("echo '6 tests: 6 PASS, 0 FAIL' >/dev/stderr"), []],
  ['finds its sibling on PATH and stdin closed', testing('helper && [ -z "$(cat)" ]'), []],
  ['leaves a daemon with its output', testing('echo ok; sleep 600 & exit 0'), []],
  ['reports a failed case and exits 0', testing("echo 'FAIL want=2 got=0 :: rm x'"), ['error selftest/vacuous']],
  [
    'is not there, in a hook that crashes on no input',
    marked('import json, sys\njson.load(sys.stdin)', '/usr/bin/env python3'),
    ['error selftest/vacuous'],
  ],
  ['never ends', testing('sleep 600'), ['error selftest/failed']],
])('a self-test that %s', async (_, script, expected) => {
  const files = { 'bin/hook': script, 'bin/helper': '#!/bin/sh\n' };
  const timeout = script.includes('then sleep') ? 0.3 : 60;
  expect(await verdictsOf({ files }, 'selftest/', { ...only, timeout })).toEqual(expected);
});

test('a failure shows its output and names the tool that it lacks', async () => {
  const [finding] = await findingsOf({ files: { hook: testing('echo started; no-such-linter') } }, 'selftest/', only);
  expect(finding).toMatchObject({ rule: 'selftest/failed', line: 2, reproduce: 'hook-selftests selftest hook' });
  expect(finding.message).toContain('It needs no-such-linter');
  expect(finding.output).toMatch(/^started\n.*no-such-linter: (command )?not found$/);
});

test('a test that the value 1 does not reach is vacuous', async () => {
  const script = onWord("echo 'No.' >&2; exit 2").replace(
    '\n',
    '\n# CLAUDE_HOOK_SELFTEST\n[ "$CLAUDE_HOOK_SELFTEST" = true ] && exit 0\n',
  );
  expect(await verdictsOf({ wire: { event: 'PreToolUse' }, script }, 'selftest/')).toEqual(['error selftest/vacuous']);
});

test('a guard with a test file of its own is not untested', async () => {
  const example = { wire: { event: 'PreToolUse' }, script: onWord("echo 'No.' >&2; exit 2") };
  expect(await verdictsOf({ ...example, files: { 'ci/test_my_hook.py': '' } }, 'selftest/')).toEqual([]);
  const files = { 'hook-selftests.json': '{ "version": 1 }', 'tests/webhook.py': '' };
  expect(await verdictsOf({ ...example, files }, 'selftest/')).toEqual(['note selftest/missing']);
});

test.each([
  ['run(".claude/hooks/hook")', []],
  ['# Like .claude/hooks/hook\nhook = 1', ['note selftest/missing']],
])('a test file of another name counts if its code names the guard: %j', async (source, expected) => {
  const example = { wire: { event: 'PreToolUse' }, script: onWord("echo 'No.' >&2; exit 2") };
  expect(await verdictsOf({ ...example, files: { 'tests/safety.py': source } }, 'selftest/')).toEqual(expected);
});

test('the tests of its own modules count for a dispatcher', async () => {
  const files = {
    '.claude/hooks/launch_check.py': 'def refuses(text):\n    return "launch-codes" in text\n',
    'tests/safety.py': 'from launch_check import refuses\n',
  };
  const script =
    '#!/usr/bin/env python3\nimport sys\nfrom launch_check import refuses\nif refuses(sys.stdin.read()): sys.exit(2)\n';
  const wire = { event: 'PreToolUse', matcher: 'Bash' };
  expect(await verdictsOf({ wire, script, files }, 'selftest/')).toEqual([]);
  expect(await verdictsOf({ wire, script, files: { ...files, 'tests/safety.py': '' } }, 'selftest/')).toEqual([
    'note selftest/missing',
  ]);
});

const SENT = '{"tool_input": {"command": "zq7 purge"}}';

test.each([
  [
    'sh',
    marked(
      `[ -n "$CLAUDE_HOOK_SELFTEST" ] && { echo '${SENT}' | CLAUDE_HOOK_SELFTEST= "$0" 2>&1; exit 0; }\ncksum | grep -q x`,
    ),
  ],
  [
    'Python',
    marked(
      `import os, subprocess, sys
if os.environ.pop("CLAUDE_HOOK_SELFTEST", ""):
    sys.exit(subprocess.run([sys.executable, __file__], input=b'${SENT}').returncode)
sys.exit(0 if "zq7" in sys.stdin.read() else 3)`,
      '/usr/bin/env python3',
    ),
  ],
  [
    'Node',
    `#!/usr/bin/env node\n// CLAUDE_HOOK_SELFTEST
if (process.env.CLAUDE_HOOK_SELFTEST) require('child_process').spawnSync(__filename, { input: '${SENT}', env: { PATH: process.env.PATH } });`,
  ],
])('what a %s self-test sends is captured', async (_, script) => {
  const project = discover({ cwd: makeProject({ files: { hook: script } }) });
  const { run } = await sandboxFor(project.root);
  const { inputs, execution } = await observeSelftest(run, project, project.hooks[0].script, {
    timeoutMs: 60_000,
    capture: true,
  });
  expect(execution.exitCode).toBe(0);
  expect(inputs).toEqual([{ event: '', fields: JSON.parse(SENT) }]);
});

test('a marked helper that is no hook gets only its self-test', async () => {
  const { hooks, findings } = await check({ cwd: makeProject({ files: { 'bin/slug': testing('echo ok') } }) });
  expect(findings).toEqual([]);
  expect(hooks).toMatchObject([{ selftest: 'passed', runs: 0, status: 'not-run', event: null }]);
});
