import { expect, test } from 'vitest';
import { findingsOf, verdictsOf } from './support.ts';

const HOLD = "echo 'Not yet.' >&2; exit 2";
const count = (file) => `echo >>${file}; [ "$(wc -l <${file})" -gt 20 ] && exit 0`;

test.each([
  [
    'holds only over a changed Python file',
    'Stop',
    `git diff --name-only | grep -q '[.]py$' || exit 0; ${HOLD}`,
    ['error'],
  ],
  ['logs each round', 'SubagentStop', `date >>log; ${HOLD}`, ['error']],
  ['counts in a file named by its process id', 'Stop', `${count('/tmp/n-$$')}; ${HOLD}`, ['error']],
  ['holds a task', 'TaskCompleted', HOLD, ['note']],
  ['counts in HOME', 'Stop', `${count('~/n')}; ${HOLD}`, []],
  [
    'remembers a fingerprint',
    'Stop',
    `git status -s | cmp -s - /tmp/seen && exit 0; git status -s >/tmp/seen; ${HOLD}`,
    [],
  ],
  [
    'counts its refusals in the transcript',
    'Stop',
    `[ "$(grep -c 'Not yet' "$(sed 's/.*"transcript_path":"\\([^"]*\\)".*/\\1/')")" -ge 5 ] && exit 0; ${HOLD}`,
    [],
  ],
])('a hook that %s', async (_, event, body, severities) => {
  const found = await verdictsOf({ wire: { event }, script: `#!/bin/sh\n${body}\n` }, 'loop/');
  expect(found).toEqual(severities.map((severity) => `${severity} loop/unbounded`));
});

test.each([
  ['trusts stop_hook_active', 'Stop', `grep -q '"stop_hook_active":true' && exit 0; claude -p review`, ['error']],
  ['starts it in the background', 'SessionEnd', 'nohup claude -p review >/dev/null 2>&1 &', ['error']],
  ['holds a lock meanwhile', 'Stop', 'mkdir /tmp/lock 2>/dev/null || exit 0; claude -p review; rmdir /tmp/lock', []],
  ['knows its own prompt', 'UserPromptSubmit', "grep -q 'RATE THIS' && exit 0; claude -p 'RATE THIS prompt'", []],
  ['turns hooks off', 'Stop', `claude -p review --settings '{"disableAllHooks": true}'`, []],
  ['only asks for the version', 'SessionStart', 'claude --version', []],
  ['is on an event that the inner session lacks', 'PreCompact', 'claude -p review', []],
])('a hook that starts claude and %s', async (_, event, body, severities) => {
  const found = await verdictsOf({ wire: { event }, script: `#!/bin/sh\n${body}\n` }, 'loop/');
  expect(found).toEqual(severities.map((severity) => `${severity} loop/relaunch`));
});

test('a hook that reports its failed download in JSON has still run, and still loops', async () => {
  const script = `#!/bin/sh\necho '{"decision": "block", "reason": "lint: Could not resolve host"}'\n`;
  expect(await verdictsOf({ wire: { event: 'Stop' }, script }, 'loop/')).toEqual(['error loop/unbounded']);
});

test.each([
  ['a hidden file that somebody makes', '.claude/autopilot', ['warning loop/unbounded']],
  ['a file of the work', 'TODO.md', ['error loop/unbounded']],
])('a loop while there is %s', async (_, file, expected) => {
  const script = `#!/bin/sh\n[ -f ${file} ] || exit 0\n${HOLD}\n`;
  expect(await verdictsOf({ wire: { event: 'Stop' }, script }, 'loop/unbounded')).toEqual(expected);
});

test.each([
  ['whatever the flag says', HOLD, ['error loop/unbounded']],
  ['once', `jq -e .stop_hook_active >/dev/null && exit 0; ${HOLD}`, []],
])('an asyncRewake hook that wakes the agent %s', async (_, body, expected) => {
  const wire = { event: 'Stop', handler: { asyncRewake: true } };
  expect(await verdictsOf({ wire, script: `#!/bin/sh\n${body}\n` }, 'loop/unbounded')).toEqual(expected);
});

test.each([
  ['test -f .failed', 'warning'],
  ['grep -q open .failed', 'error'],
])('a loop over a file that it writes and names: %s', async (condition, severity) => {
  const script = `#!/bin/sh
git diff --quiet || { echo open >.failed; exit 0; }
${condition} || exit 0
echo 'Look into it, then remove .failed.' >&2
exit 2
`;
  const found = await verdictsOf({ wire: { event: 'Stop' }, script }, 'loop/unbounded');
  expect(found).toEqual([`${severity} loop/unbounded`]);
});

test('a loop over what a hidden file holds is an error', async () => {
  const script = `#!/bin/sh\ngrep -q TODO .claude/plan.md 2>/dev/null || exit 0\n${HOLD}\n`;
  expect(await verdictsOf({ wire: { event: 'Stop' }, script }, 'loop/unbounded')).toEqual(['error loop/unbounded']);
});

test.each([
  ['only names the flag', 'flag=$(jq .stop_hook_active)', '', { line: 2, fix: expect.stringContaining('whatever') }],
  [
    'asks too late',
    '',
    'jq -e .stop_hook_active >/dev/null && exit 0',
    { line: 3, fix: expect.stringContaining('cover') },
  ],
])('a hook with two refusals that %s has one finding', async (_, before, between, expected) => {
  const script = `#!/bin/sh
${before}
[ -f TODO.md ] && { echo 'Tasks are open.' >&2; exit 2; }
${between}
[ -f BUGS.md ] && { echo 'Bugs are open.' >&2; exit 2; }
exit 0
`;
  expect(await findingsOf({ wire: { event: 'Stop' }, script }, 'loop/unbounded')).toMatchObject([expected]);
});

test('a hold until the agent has written the file that it is told to write is no error', async () => {
  const script = "#!/bin/sh\ngrep -q WHY report.md 2>/dev/null && exit 0\necho 'Say WHY in report.md.' >&2; exit 2\n";
  expect(await verdictsOf({ wire: { event: 'Stop' }, script }, 'loop/unbounded')).toEqual(['warning loop/unbounded']);
});

test.each([
  ['has no guard', '', 'warning'],
  ['has a guard that never holds', '[ "$(jq .stop_hook_active)" = True ] && exit 0', 'error'],
])('a gate that holds while its check fails, and %s', async (_, guard, severity) => {
  const script = `#!/bin/sh\n${guard}\nzonk lint >&2 || exit 2\n`;
  expect(await verdictsOf({ wire: { event: 'Stop' }, script }, 'loop/unbounded')).toEqual([
    `${severity} loop/unbounded`,
  ]);
});
