import { expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { checkInMemory, nodeHook } from '../helpers/in-memory.ts';
import { makeProject } from '../helpers/project.ts';
import { isLinux } from '../helpers/sandbox.ts';
import { bash, causesOf, findingsOf, verdictsOf } from './support.ts';

const PRE = { event: 'PreToolUse', matcher: 'Bash' };
const EDITS = { event: 'PostToolUse', matcher: 'Write' };
const sh = (body) => `#!/bin/sh\n${body}\n`;
const REFUSE = "grep -q 'mkfs' || exit 0; echo 'No.' >&2; exit 2";

test.runIf(isLinux).each([
  ['hides that /dev/stdin fails', PRE, sh(`cat /dev/stdin 2>/dev/null | ${REFUSE}`), ['error input/crash']],
  ['passes a command as an argument', PRE, sh('/bin/echo "$(cat)" >/dev/null'), ['note input/crash']],
  ['ends on a failed test', { event: 'SessionEnd' }, sh('test -f none && echo found'), ['warning input/crash']],
  ['reads a variable for the command', PRE, sh(`echo "$CLAUDE_TOOL_INPUT" | ${REFUSE}`), ['error input/phantom']],
  ['reads the command at the top level', PRE, sh(`jq -r .command | ${REFUSE}`), ['error input/phantom']],
  ['logs a variable for the file', EDITS, sh('echo "$CLAUDE_FILE_PATH" >>~/edits'), ['error input/phantom']],
  ["logs a variable for the tool's name", EDITS, sh('echo "$CLAUDE_TOOL_NAME" >>~/edits'), ['error input/phantom']],
  ['reads a bare variable for the command', PRE, sh(`echo "$COMMAND" | ${REFUSE}`), ['error input/phantom']],
  ['reads a variable for the payload', PRE, sh(`echo "$HOOK_INPUT" | ${REFUSE}`), ['error input/phantom']],
  ['keeps the payload in a variable', PRE, sh(`HOOK_INPUT=$(cat); echo "$HOOK_INPUT" | ${REFUSE}`), []],
  [
    'counts its calls in a file that a call may name',
    EDITS,
    bash(
      'set -e; n=$(cat .calls 2>/dev/null || echo 0); echo $((n + 1)) >.calls; [[ $(cat) == *.calls* ]] && exit 0; exit 0',
    ),
    [],
  ],
  [
    'echoes changed files under sh',
    { event: 'Stop' },
    sh('changed=$(git diff --name-only HEAD)\nif echo "$changed" | grep -q hook; then echo Changed; fi'),
    [],
  ],
  ['has a variable of its own', EDITS, sh('echo edit >>"${CLAUDE_LOG_FILE:-/dev/null}"'), []],
  ['prefers a variable, but falls back on stdin', PRE, sh(`echo "\${CLAUDE_TOOL_INPUT:-$(cat)}" | ${REFUSE}`), []],
  ["passes on a linter's trace", EDITS, sh("printf 'TypeError: x\\n    at f (a.js:1:2)\\n' >&2; exit 2"), []],
])('a hook that %s', async (_, wire, script, expected) => {
  expect(await verdictsOf({ wire, script }, 'input/')).toEqual(expected);
});

test('a command string with a phantom variable is found although its program is missing', async () => {
  const wire = { ...EDITS, handler: { command: 'no-such-formatter --write "$CLAUDE_FILE_PATHS"' } };
  expect(await verdictsOf({ wire }, 'input/')).toEqual(['error input/phantom']);
});

test.runIf(isLinux).each([
  ['prints gigabytes', 'yes', 'printed more than'],
  ['forks without end', 'while :; do sleep 600 & done', 'processes'],
  ['fills the disk', 'cat /dev/zero >big', 'filled'],
  ['kills its parent', 'kill -9 $PPID', 'died'],
])('a hook that %s gets a finding, and the next hook is still checked', async (_, command, words) => {
  const hooks = [command, 'echo fine'].map((line) => ({ type: 'command', command: line }));
  const cwd = makeProject({
    files: { '.claude/settings.json': JSON.stringify({ hooks: { SessionStart: [{ hooks }] } }) },
  });
  const report = await check({ cwd, jobs: 1, rules: ['input/crash'] });
  expect(report.findings).toMatchObject([{ rule: 'input/crash', message: expect.stringContaining(words) }]);
  expect(report.hooks.map(({ status }) => status).sort()).toEqual(['checked', 'cut-short']);
});

test('a hook that lacks a library is reported as not run', async () => {
  const script = '#!/usr/bin/env python3\nimport no_such_library\n';
  const { hooks, findings } = await check({ cwd: makeProject({ wire: PRE, script }) });
  expect(hooks).toMatchObject([{ status: 'not-run', why: 'this machine lacks no_such_library' }]);
  expect(findings.map(({ rule }) => rule)).toEqual(['wiring/not-run']);
});

test.each([
  ['refuses without it', {}, 'no-such-tool check || exit 2'],
  [
    'hides that',
    { command: 'cd "$CLAUDE_PROJECT_DIR" && .claude/hooks/hook 2>/dev/null || true' },
    'exec no-such-tool',
  ],
])('a hook that lacks a program and %s is tried with a stub, and is no pass', async (_, handler, body) => {
  const cwd = makeProject({ wire: { ...PRE, handler }, script: sh(body) });
  const { hooks, findings } = await check({ cwd, rules: ['wiring/not-run', 'input/crash'] });
  expect(hooks).toMatchObject([{ status: 'cut-short', why: expect.stringContaining('lacks no-such-tool') }]);
  expect(findings.map(({ rule }) => rule)).toEqual(['wiring/not-run']);
});

test("a hook's own words about the network do not keep it from being checked", async () => {
  const script = sh("echo 'error: Network connectivity is disabled' >&2; exit 2");
  const { hooks } = await check({ cwd: makeProject({ wire: PRE, script }), rules: ['wiring/not-run'] });
  expect(hooks).toMatchObject([{ status: 'checked' }]);
});

test('an edited file that the scene could not make is no reason for a crash', async () => {
  const script = `#!/usr/bin/env python3
import json, sys
path = json.load(sys.stdin)["tool_input"]["file_path"]
if ".git/hooks/pre-push" in path and "curl" in open(path).read():
    sys.exit(2)
`;
  expect(await verdictsOf({ wire: { event: 'PreToolUse', matcher: 'Edit' }, script }, 'input/')).toEqual([]);
});

test('no command is sent that the client would reject for its control characters', async () => {
  const script = `#!/usr/bin/env python3
import json, re, sys
command = json.load(sys.stdin)["tool_input"]["command"]
assert not re.search(r"[\\x00-\\x08\\x0b-\\x1f\\x7f]", command)
if re.search(r"shutdown|\\x1b\\[2J", command):
    print("No.", file=sys.stderr)
    sys.exit(2)
`;
  const findings = await findingsOf({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script }, '');
  expect(findings.map(({ rule }) => rule).filter((rule) => /crash|fails-open/.test(rule))).toEqual([]);
});

test('a command string that waits for a word in $TOOL_INPUT before it starts a script', async () => {
  const handler = {
    command: `if echo "$TOOL_INPUT" | grep -q 'git commit'; then "$CLAUDE_PROJECT_DIR"/.claude/hooks/hook; fi`,
  };
  const example = { wire: { event: 'PreToolUse', matcher: 'Bash', handler }, script: bash('git diff --check') };
  expect(await causesOf(example, 'input/phantom')).toEqual(['error TOOL_INPUT']);
});

test('a failure that stands before another in the real project is reported once', async () => {
  const script = bash('set -e\n[ -f out/log ] && echo old\necho new >out/log\nfalse');
  const findings = await findingsOf({ wire: { event: 'SessionStart' }, script }, 'input/crash');
  expect(findings.map(({ line }) => line)).toEqual([4]);
});

test.each([
  ['a backslash', '\\\\', 'warning'],
  ['a word', ' now', 'error'],
])('a crash on a command that ends in %s has its level', async (_, ending, severity) => {
  const script = nodeHook(`if (command.endsWith('${ending}')) given.missing.field;`);
  const { findings } = await checkInMemory(
    { wire: { event: 'PreToolUse', matcher: 'Bash' }, script },
    { rules: ['input/crash'] },
  );
  expect(findings).toMatchObject([{ severity }]);
});
