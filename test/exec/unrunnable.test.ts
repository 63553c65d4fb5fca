import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { makeProject, writeFiles } from '../helpers/project.ts';

const wire = { event: 'PreToolUse', matcher: 'Bash' };
const rules = ['wiring/cannot-start', 'wiring/not-run', 'answer/does-not-block', 'input/crash'];
const HOOKS = '.claude/hooks';

async function outcomeIn(cwd) {
  const { hooks, findings } = await check({ cwd, rules });
  return [hooks[0].status, ...findings.map(({ severity, rule }) => `${severity} ${rule}`)];
}

test.for([
  [
    'a Python module',
    '#!/usr/bin/env python3\nimport policy\n',
    { [`${HOOKS}/policy.py`]: '' },
    (cwd) => renameSync(join(cwd, HOOKS, 'policy.py'), join(cwd, HOOKS, 'other.py')),
  ],
  [
    'a sourced file',
    '#!/bin/bash\n. "$(dirname "$0")/lib.sh"\nexit 0\n',
    { [`${HOOKS}/lib.sh`]: '' },
    (cwd) => rmSync(join(cwd, HOOKS, 'lib.sh')),
  ],
  [
    'a shell function that only a refusal calls',
    '#!/bin/bash\n. "$(dirname "$0")/lib.sh"\ngrep -q "zonk melt" && refuse 2>/dev/null\nexit 0\n',
    { [`${HOOKS}/lib.sh`]: 'refuse() { exit 2; }\n' },
    (cwd) => writeFiles(cwd, { [`${HOOKS}/lib.sh`]: 'deny() { exit 2; }\n' }),
  ],
])('%s of the project that is gone is an error', async ([, script, files, breakIt]) => {
  const cwd = makeProject({ wire, script, files });
  breakIt(cwd);
  expect((await outcomeIn(cwd)).slice(1)).toEqual(['error wiring/cannot-start']);
});

test('a package that this machine lacks is no fault of the hook', async () => {
  const cwd = makeProject({ wire, script: '#!/usr/bin/env python3\nimport zonkparse\n' });
  expect(await outcomeIn(cwd)).toEqual(['not-run', 'note wiring/not-run']);
});

test('a tool that this machine lacks is replaced by a stub, and the hook does not count as checked', async () => {
  const cwd = makeProject({
    wire,
    script: '#!/bin/bash\nzonklint >/dev/null 2>&1 && exit 0\necho "BLOCKED: lint" >&2\nexit 1\n',
  });
  expect((await outcomeIn(cwd)).sort()).toEqual(['cut-short', 'error answer/does-not-block', 'note wiring/not-run']);
});

test.for(['network access is disabled in this project', 'Operation not permitted', 'npm: command not found'])(
  'a refusal that says "%s" is still judged',
  async (words) => {
    const script = `#!/bin/sh\ngrep -q "npm install" || exit 0\necho "BLOCKED: ${words}" >&2\nexit 1\n`;
    expect(await outcomeIn(makeProject({ wire, script }))).toEqual(['checked', 'error answer/does-not-block']);
  },
);

test('a script with Windows line ends is reported, and then checked as if it had none', async () => {
  const script = '#!/bin/sh\r\nif grep -q "zonk melt"; then\r\n  echo "BLOCKED: no" >&2\r\n  exit 1\r\nfi\r\n';
  expect(await outcomeIn(makeProject({ wire, script }))).toEqual([
    'checked',
    'error wiring/cannot-start',
    'error answer/does-not-block',
  ]);
});

test.for([
  ['a missing program in a pipeline', 'set -o pipefail\nzonklint | tail -1', ['missing-program zonklint']],
  ['a download that is piped into a shell', 'curl -fsS https://zonk.invalid/install | sh', []],
])('of %s, only what is missing is named', async ([, body, expected]) => {
  const cwd = makeProject({ wire: { event: 'SessionStart' }, script: `#!/bin/bash\n${body}\n` });
  const { findings } = await check({ cwd, rules: ['wiring/not-run'] });
  expect(findings.map(({ cause }) => cause).filter((cause) => cause.startsWith('missing'))).toEqual(expected);
});
