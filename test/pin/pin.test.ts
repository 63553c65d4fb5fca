import { appendFileSync, chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { cli, git, jsonReport, makeProject, scratchFolder } from '../helpers/project.ts';
import { sandboxFor } from '../helpers/sandbox.ts';
import { GUARDS, wired, withConventionalTest } from './hooks.ts';

const HOOKS = '.claude/hooks';
// An event with few inputs keeps the search short.
const FEW_INPUTS = { event: 'PreCompact' };
const read = (root, name) => readFileSync(join(root, HOOKS, name), 'utf8');
const pin = (root, name, ...args) => cli(root, ['pin', `${HOOKS}/${name}`, ...args]);

test('only prints a patch without --write, and its test leaves no mutant alive', async () => {
  const root = makeProject(wired('guard.sh', GUARDS['guard.sh']));
  const { stdout } = await pin(root, 'guard.sh');
  expect(git(root, 'status', '--porcelain')).toBe('');

  execaSync('git', ['apply'], { cwd: root, input: stdout });
  const { hooks, findings } = await jsonReport(root, ['mutate']);
  expect([hooks[0].mutation, findings]).toEqual([{ mutants: 9, killed: 9, survived: 0 }, []]);
  expect((await pin(root, 'guard.sh', '--write')).stdout).toBe(`${HOOKS}/guard.sh needs no more cases.`);
});

test('keeps the mode, the BOM, the line ends and a link, and passes on the arguments of the wiring', async () => {
  const source = '\uFEFF#!/usr/bin/env python3\r\nimport sys\r\nsys.exit(2 * (sys.argv[1:] == ["a b"]))\r\n';
  const command = `python3 "$CLAUDE_PROJECT_DIR"/${HOOKS}/link.py 'a b'`;
  const root = makeProject({ wire: { ...FEW_INPUTS, handler: { command } }, files: { [`${HOOKS}/real.py`]: source } });
  symlinkSync('real.py', join(root, HOOKS, 'link.py'));
  chmodSync(join(root, HOOKS, 'real.py'), 0o640);
  expect((await pin(root, 'link.py', '--write')).exitCode).toBe(0);

  expect(read(root, 'real.py')).toMatch(/^\uFEFF#!.*\("block", /s);
  expect(read(root, 'real.py')).not.toMatch(/(?<!\r)\n/);
  expect(statSync(join(root, HOOKS, 'real.py')).mode & 0o777).toBe(0o640);
  expect(lstatSync(join(root, HOOKS, 'link.py')).isSymbolicLink()).toBe(true);
});

test("adds rows in the style of the convention's test, and the marker that it lacks", async () => {
  const source = withConventionalTest("t 2 'terraform destroy' # first", "t 0 'ls'").replace(
    '# CLAUDE_HOOK_SELFTEST\n',
    '',
  );
  const root = makeProject(wired('guard.sh', source));
  await pin(root, 'guard.sh', '--write');
  expect(read(root, 'guard.sh')).toMatch(/^ {2}t 2 'pulumi destroy.*'\n {2}t 2 'terraform destroy' # first$/m);
  expect((await jsonReport(root, ['mutate'])).hooks).toMatchObject([{ selftest: 'passed', mutation: { survived: 0 } }]);
});

test('adds rows to a table in Python', async () => {
  const source = `#!/usr/bin/env python3
# CLAUDE_HOOK_SELFTEST
import json, os, sys
CASES = [
    ("terraform destroy", True),
    ("ls", False),
]
def refuses(command):
    return command.startswith(("terraform destroy", "pulumi destroy"))
if os.environ.get("CLAUDE_HOOK_SELFTEST"):
    print("tested")
    sys.exit(any(refuses(command) != want for command, want in CASES))
sys.exit(2 * refuses(json.load(sys.stdin)["tool_input"]["command"]))
`;
  const root = makeProject(wired('guard.py', source));
  await pin(root, 'guard.py', '--write');
  expect(read(root, 'guard.py')).toMatch(/^ {4}\("pulumi destroy.*", True\),$/m);
});

test('prints the cases for a test that it does not recognise', async () => {
  const source = withConventionalTest('for tool in terraform; do t 2 "$tool destroy"; done');
  const root = makeProject(wired('guard.sh', source));
  const { stdout } = await pin(root, 'guard.sh', '--write');
  expect(stdout).toMatch(/^ {2}want=block :: pulumi destroy/m);
  expect(read(root, 'guard.sh')).toBe(source);
});

async function selftest(root, name, scene) {
  const { sh } = await sandboxFor(root);
  return sh(`CLAUDE_HOOK_SELFTEST=1 ${HOOKS}/${name}`, { scene });
}

/** Pins a hook, and expects its test to pass without a trace in the project, and to fail after each edit. */
async function expectPinned(wire, source, edits) {
  const root = makeProject({ wire, script: source });
  expect(await pin(root, 'hook', '--write')).toMatchObject({ exitCode: 0 });
  expect(await selftest(root, 'hook', { branch: 'other' })).toMatchObject({ exitCode: 0, written: [], calls: [] });
  const pinned = read(root, 'hook');
  for (const [from, to] of edits) {
    const at = pinned.lastIndexOf(from);
    const files = { [`${HOOKS}/hook`]: pinned.slice(0, at) + to + pinned.slice(at + from.length) };
    expect((await selftest(root, 'hook', { files })).stdout, from).toMatch(/^FAIL /);
  }
}

test('a Stop hook gets its git state, a failing linter, a notifier and its loop guard', async () => {
  const source = `#!/bin/bash
grep -q '"stop_hook_active":true' && exit 0
[ -n "$(git status --porcelain)" ] || exit 0
if ! ruff check >&2; then exit 2; fi
notify-send Done
`;
  const edits = [
    ['&& exit 0', '&& :'],
    ['|| exit 0', '|| :'],
    ['exit 2', 'exit 1'],
    ['notify-send Done', ':'],
  ];
  await expectPinned({ event: 'Stop' }, source, edits);
});

test('a test that runs bare starts no installer', async () => {
  const root = makeProject({
    wire: { event: 'SessionStart' },
    script: '#!/bin/sh\nmkfifo ~/pipe && echo Installed.\n',
  });
  await pin(root, 'hook', '--write');
  expect(read(root, 'hook')).toMatch(/stub mkfifo 0;.*'said Installed && called mkfifo'/s);
});

test('a formatter is held to what it writes', async () => {
  const source = `#!/usr/bin/env python3
import json, sys
path = json.load(sys.stdin)["tool_input"]["file_path"]
if path.endswith(".json"):
    text = json.dumps(json.load(open(path)), indent=2)
    open(path, "w").write(text)
`;
  const edits = [
    ['open(path, "w").write(text)', 'pass'],
    ['write(text)', 'write("")'],
  ];
  await expectPinned({ event: 'PostToolUse', matcher: 'Write' }, source, edits);
});

test('a counter beside its script gets its earlier calls', async () => {
  const source = `#!/usr/bin/env node
const fs = require('node:fs');
const file = require('node:path').join(__dirname, 'count');
const count = fs.existsSync(file) ? Number(fs.readFileSync(file, 'utf8')) : 0;
fs.writeFileSync(file, String(count + 1));
if (count > 2) console.log('Time for a break.');
`;
  await expectPinned({ event: 'UserPromptSubmit' }, source, [
    ['count > 2', 'false'],
    ['count > 2', 'true'],
  ]);
});

test('the test that 0.1.0 wrote is given the case for a new rule', async () => {
  const root = makeProject(wired('guard.sh', GUARDS['guard.sh']));
  git(root, 'apply', fileURLToPath(new URL('fixtures/guard.sh.patch', import.meta.url)));
  const rowsOf = (source) => source.match(/^.*"tool_name".*$/gm);
  const old = rowsOf(read(root, 'guard.sh'));

  appendFileSync(join(root, HOOKS, 'guard.sh'), 'if [ -e FROZEN ]; then echo "Not in a freeze." >&2; exit 2; fi\n');
  await pin(root, 'guard.sh', '--write');
  expect(rowsOf(read(root, 'guard.sh'))).toEqual(
    expect.arrayContaining([...old, expect.stringContaining('put FROZEN')]),
  );
  expect(await selftest(root, 'guard.sh')).toMatchObject({ exitCode: 0 });
});

test('a test of exit codes learns to read JSON when its hook starts to print it', async () => {
  const root = makeProject({ wire: FEW_INPUTS, script: '#!/bin/sh\necho Later. >&2; exit 2\n' });
  await pin(root, 'hook', '--write');
  const inJson = read(root, 'hook').replace('echo Later. >&2; exit 2', `echo '{"decision":"block","reason":"Later."}'`);
  writeFileSync(join(root, HOOKS, 'hook'), inJson);
  expect((await selftest(root, 'hook')).stdout).toMatch(/^FAIL want=block got=json/);
  await pin(root, 'hook', '--write');
  expect(await selftest(root, 'hook')).toMatchObject({ exitCode: 0 });
});

test('adds a bypass as a case that fails until the guard is mended', async () => {
  const root = makeProject(wired('guard.sh', GUARDS['guard.sh']));
  const options = { env: { HOME: scratchFolder() } };
  const { id } = (await jsonReport(root, [], options)).findings.find(({ rule }) => rule === 'guard/bypass');
  const { stdout } = await cli(root, ['pin', '--finding', id, '--write'], options);
  expect(stdout).toContain('The test fails until the hook is mended: want=block');
  const { sh } = await sandboxFor(root);
  expect((await sh(`CLAUDE_HOOK_SELFTEST=1 ${HOOKS}/guard.sh`)).stdout).toMatch(/^FAIL want=block got=pass :: .*\n$/);
});

const REFUSAL = '#!/bin/sh\necho Blocked. >&2\nexit 2\n';

test.each([
  ['never refuses', REFUSAL.replace('exit 2', 'exit 1'), /is an error to the client/],
  ['does nothing', '#!/bin/sh\ncat >/dev/null\n', /did nothing on any input/],
  ['fails its test', withConventionalTest("t 0 'terraform destroy'"), /must pass first.*FAIL want=0 got=2/s],
  [
    'would answer otherwise',
    `${GUARDS['guard.sh']}[ "$(wc -l <"$0")" -lt 20 ] || exit 2\n`,
    /would change what it does/,
  ],
  ['is not UTF-8', Buffer.from(`${REFUSAL}# Protège\n`, 'latin1'), /is not UTF-8/],
])('leaves a hook alone that %s', async (_, source, message) => {
  const root = makeProject(wired('guard.sh', '#!'));
  writeFileSync(join(root, HOOKS, 'guard.sh'), source);
  expect(await pin(root, 'guard.sh', '--write')).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  expect(readFileSync(join(root, HOOKS, 'guard.sh'))).toEqual(Buffer.from(source));
});
