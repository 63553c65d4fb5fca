import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { quote } from '../../../src/support/shell/quote.ts';
import { wiring } from '../../discover/support.ts';
import { BROKEN, developer, SOUND } from '../../helpers/commits.ts';
import { BIN, cli, git, jsonReport, makeProject, scratchFolder, writeFiles } from '../../helpers/project.ts';

const HOOK = '.claude/hooks/hook';
const SETTINGS = '.claude/settings.json';
const STOPPED = { exitCode: 1, all: expect.stringContaining('answer/malformed') };
const MANY_PACKAGES = Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`node_modules/big/${index}`, '']));
const PASSED = { exitCode: 0 };

const project = (files = {}) =>
  makeProject(
    { wire: { event: 'UserPromptSubmit' }, files: { ...SOUND, 'a.md': '', ...files } },
    { name: 'my projèct' },
  );
const errors = async (root, ...args) =>
  (await jsonReport(root, ['--staged', ...args])).findings.filter((f) => f.severity === 'error').map((f) => f.rule);

function stage(root, files) {
  writeFiles(root, files);
  git(root, 'add', ...Object.keys(files));
}

/** Gives the repository a gate, and returns a way to run git in it. */
function gated(root, option = '--staged') {
  writeFiles(root, { '.git/hooks/pre-commit': `#!/bin/sh\n${quote(process.execPath)} ${quote(BIN)} ${option}\n` });
  const { run } = developer();
  return (...args) => run(root, 'git', ...args);
}

test.each(['--staged', '--changed'])(
  'in a commit, %s checks what is staged and not what is on disk',
  async (option) => {
    const root = project();
    const run = gated(root, option);
    stage(root, BROKEN);
    writeFiles(root, SOUND);
    const refused = await run('commit', '-m', 'Break');
    expect(refused).toMatchObject(STOPPED);
    expect(refused.all).toContain(`${HOOK} was checked as the commit will have it`);
    expect(git(root, 'status', '--porcelain')).toBe(`MM ${HOOK}`);

    git(root, 'add', HOOK);
    stage(root, { 'a.md': 'a' });
    writeFiles(root, BROKEN);
    expect(await run('commit', '-m', 'Write')).toMatchObject(PASSED);
    expect(readFileSync(join(root, HOOK), 'utf8')).toBe(BROKEN[HOOK]);
  },
);

test('commit -a, commit PATH and --amend are each checked by their own index', async () => {
  const root = project();
  const run = gated(root);
  writeFiles(root, { ...BROKEN, 'a.md': 'a' });
  expect(await run('commit', '-am', 'All')).toMatchObject(STOPPED);
  expect(await run('commit', '-m', 'Hook', HOOK)).toMatchObject(STOPPED);
  git(root, 'add', HOOK);
  expect(await run('commit', '-m', 'Notes', 'a.md')).toMatchObject(PASSED);
  writeFiles(root, SOUND);
  expect(await run('commit', '--amend', '--no-edit')).toMatchObject(STOPPED);
});

test('a merge in a linked worktree', async () => {
  const root = project();
  const linked = join(scratchFolder(), 'linked');
  git(root, 'worktree', 'add', '-q', linked);
  stage(root, { ...BROKEN, 'a.md': 'ours' });
  git(root, 'commit', '-qm', 'Break');
  stage(linked, { 'a.md': 'theirs' });
  git(linked, 'commit', '-qm', 'Write');
  gated(root);
  const { run } = developer();
  await run(linked, 'git', 'merge', 'main');
  expect(await cli(linked, ['--staged'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('conflict') });
  stage(linked, { 'a.md': 'both' });
  writeFiles(linked, SOUND);
  expect(await run(linked, 'git', 'commit', '--no-edit')).toMatchObject(STOPPED);
});

test.each([[[]], [['--intent-to-add']]])('wiring for a script that git add %j left out', async (flags) => {
  const root = project();
  stage(root, { [SETTINGS]: wiring('"$CLAUDE_PROJECT_DIR"/new.sh') });
  writeFiles(root, { 'new.sh': SOUND[HOOK] });
  if (flags.length > 0) git(root, 'add', ...flags, 'new.sh');
  expect(await errors(root)).toEqual(['wiring/cannot-start']);
});

test('a run bit that only the disk has', async () => {
  const root = project();
  git(root, 'config', 'core.fileMode', 'false');
  git(root, 'update-index', '--chmod=-x', HOOK);
  expect(await errors(root)).toEqual(['wiring/cannot-start']);
});

test('an edit that git is told to overlook', async () => {
  const root = project();
  stage(root, BROKEN);
  git(root, 'update-index', '--assume-unchanged', HOOK);
  writeFiles(root, SOUND);
  expect(await errors(root)).toEqual(['answer/malformed']);
});

test('wiring and settings that are gone or broken on disk hide nothing', async () => {
  const root = project({ 'hook-selftests.json': '{}' });
  stage(root, BROKEN);
  rmSync(join(root, '.claude'), { recursive: true });
  writeFiles(root, { 'hook-selftests.json': '{' });
  expect(await errors(root)).toEqual(['answer/malformed']);
});

test('a self-test whose marker is gone on disk is still run', async () => {
  const root = project();
  stage(root, { 'tool.sh': '#!/bin/sh\n# CLAUDE_HOOK_SELFTEST\ntest -z "$CLAUDE_HOOK_SELFTEST"\n' });
  writeFiles(root, { 'tool.sh': '#!/bin/sh\n' });
  expect(await errors(root)).toContain('selftest/failed');
});

test('before the first commit, and in a subfolder', async () => {
  const top = scratchFolder();
  git(top, 'init', '-q');
  const files = { [SETTINGS]: readFileSync(join(project(), SETTINGS)), ...BROKEN };
  stage(top, Object.fromEntries(Object.entries(files).map(([name, text]) => [`api/${name}`, text])));
  writeFiles(join(top, 'api'), SOUND);
  expect(await jsonReport(join(top, 'api'), ['--staged'])).toMatchObject({
    folder: 'api',
    findings: expect.arrayContaining([expect.objectContaining({ rule: 'answer/malformed', file: HOOK })]),
  });
});

test.each([[[]], [['--no-sandbox']]])(
  'with %j, hooks have the files that git ignores, and change none',
  async (args) => {
    const root = project({ '.gitignore': 'node_modules/\nlogs/\n' });
    writeFiles(root, { ...MANY_PACKAGES, 'logs/log': '' });
    const script = `#!/bin/sh
# CLAUDE_HOOK_SELFTEST
[ -n "$CLAUDE_HOOK_SELFTEST" ] || exit 0
set -e
cd "$(dirname "$0")/../.."
echo ran >>logs/log
touch node_modules/big/new 2>/dev/null || true
test -z "$(git status --porcelain)"
cat node_modules/big/7
`;
    stage(root, { [HOOK]: script });
    writeFiles(root, BROKEN);
    const objects = git(root, 'count-objects');
    const report = await jsonReport(root, ['selftest', '--staged', ...args]);
    expect(report.hooks).toMatchObject([{ selftest: 'passed' }]);
    expect(readFileSync(join(root, 'logs/log'), 'utf8')).toBe('');
    expect(readdirSync(join(root, 'node_modules/big'))).toHaveLength(1001);
    expect(git(root, 'count-objects')).toBe(objects);
  },
);

test('a workspace package is found through a large node_modules', async () => {
  const root = project({ '.gitignore': 'node_modules/\n', 'packages/own/answer': '{"decision": "block",}' });
  writeFiles(root, MANY_PACKAGES);
  symlinkSync('../packages/own', join(root, 'node_modules/own'));
  stage(root, { [HOOK]: '#!/bin/sh\ncat "$CLAUDE_PROJECT_DIR/node_modules/own/answer"\n' });
  writeFiles(root, SOUND);
  expect(await errors(root)).toEqual(['answer/malformed']);
});

test('an absolute path, in the wiring or in a link, leads to the staged script', async () => {
  const root = project();
  mkdirSync(join(root, 'bin'));
  symlinkSync(join(root, HOOK), join(root, 'bin/link'));
  const handler = { type: 'command', command: quote(join(root, 'bin/link')) };
  stage(root, { ...BROKEN, [SETTINGS]: JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [handler] }] } }) });
  git(root, 'add', 'bin');
  writeFiles(root, SOUND);
  const { hooks, findings } = await jsonReport(root, ['--staged']);
  expect(findings.map(({ rule }) => rule)).toContain('answer/malformed');
  expect(hooks[0].wiring.command).toContain(root);
});

test('a file with a filter is taken from disk, and the filter is not run', async () => {
  const root = project({ '.gitattributes': `${HOOK} filter=cipher\n` });
  git(root, 'config', 'filter.cipher.clean', 'tr a-y b-z');
  git(root, 'config', 'filter.cipher.smudge', 'false');
  stage(root, { [HOOK]: `${SOUND[HOOK]}\n` });
  expect(await errors(root)).toEqual([]);
});

test("a commit does not answer for a developer's own settings, nor for faults that it leaves alone", async () => {
  const root = project({ '.gitignore': '*.local.json\n', 'p/.claude-plugin/plugin.json': '{' });
  writeFiles(root, { '.claude/settings.local.json': '{' });
  stage(root, { 'a.md': 'a' });
  expect(await jsonReport(root, ['--staged'])).toMatchObject({ findings: [], sandbox: null });
});

test("a developer's own disableAllHooks does not switch the gate off", async () => {
  const root = project({ '.gitignore': '*.local.json\n' });
  writeFiles(root, { '.claude/settings.local.json': '{"disableAllHooks": true}' });
  stage(root, BROKEN);
  expect(await errors(root)).toEqual(['answer/malformed']);
});

test("the index of another repository's commit is not taken for ours", async () => {
  const [root, other] = [project(), project()];
  chmodSync(join(root, HOOK), 0o644);
  const env = { GIT_INDEX_FILE: join(other, '.git/index') };
  expect(await cli(root, ['--changed'], { env })).toMatchObject({ exitCode: 1 });
});

test('without a repository it says so', async () => {
  const root = makeProject({ wire: { event: 'Stop' }, files: SOUND }, { withGit: false });
  expect(await cli(root, ['--staged'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('needs git') });
});
