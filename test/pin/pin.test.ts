import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { cli, git, jsonReport, makeProject, scratchFolder } from '../helpers/project.ts';
import { sandboxFor } from '../helpers/sandbox.ts';
import { GUARDS, wired, withConventionalTest } from './hooks.ts';

const HOOKS = '.claude/hooks';
const read = (root, name) => readFileSync(join(root, HOOKS, name), 'utf8');
const pin = (root, name, ...args) => cli(root, ['pin', `${HOOKS}/${name}`, ...args]);

test('only prints a patch without --write, and its test leaves no mutant alive', async () => {
  const root = makeProject(wired('guard.sh', GUARDS['guard.sh']));
  const { stdout } = await pin(root, 'guard.sh');
  expect(git(root, 'status', '--porcelain')).toBe('');

  execaSync('git', ['apply'], { cwd: root, input: stdout });
  const { hooks, findings } = await jsonReport(root, ['mutate']);
  expect([hooks[0].mutation, findings]).toEqual([{ mutants: 7, killed: 7, survived: 0 }, []]);
  expect((await pin(root, 'guard.sh', '--write')).stdout).toBe(`${HOOKS}/guard.sh: its self-test needs no more cases.`);
});

test('keeps the mode, the BOM, the line ends and a link, and passes on the arguments of the wiring', async () => {
  const source = `\uFEFF${GUARDS['guard.py'].replace('if re', 'if sys.argv[1:] == ["a b"] and re').replaceAll('\n', '\r\n')}`;
  const root = makeProject(wired('real.py', source, `python3 "$CLAUDE_PROJECT_DIR"/${HOOKS}/link.py 'a b'`));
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

test('leaves out a case that holds only on one branch', async () => {
  const onMain = `[ "$command" != "git commit" ] || [ "$(git branch --show-current)" != main ] || exit 2\n`;
  const root = makeProject(wired('guard.sh', GUARDS['guard.sh'] + onMain));
  const { stdout } = await pin(root, 'guard.sh', '--write');
  expect(stdout).toMatch(/^ {2}want=block :: git commit$/m);
  expect(read(root, 'guard.sh')).not.toContain('"command":"git commit"');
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

test.each([
  ['never refuses', GUARDS['guard.sh'].replace('exit 2', 'exit 1'), /let every input pass/],
  [
    'refuses only on one branch',
    GUARDS['guard.sh'].replace('exit 2', '[ "$(git branch --show-current)" != main ] || exit 2'),
    /depends on the branch/,
  ],
  ['fails its test', withConventionalTest("t 0 'terraform destroy'"), /must pass first.*FAIL want=0 got=2/s],
  [
    'would answer otherwise',
    `${GUARDS['guard.sh']}[ "$(wc -l <"$0")" -lt 20 ] || exit 2\n`,
    /would change its verdict/,
  ],
  ['is not UTF-8', Buffer.from(GUARDS['guard.sh'].replace('Keeps', 'Protège'), 'latin1'), /is not UTF-8/],
])('leaves a hook alone that %s', async (_, source, message) => {
  const root = makeProject(wired('guard.sh', '#!'));
  writeFileSync(join(root, HOOKS, 'guard.sh'), source);
  expect(await pin(root, 'guard.sh', '--write')).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  expect(readFileSync(join(root, HOOKS, 'guard.sh'))).toEqual(Buffer.from(source));
});
