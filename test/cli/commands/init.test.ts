import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BROKEN, dependentProject, developer, install, SOUND } from '../../helpers/commits.ts';
import { needProgram } from '../../helpers/programs.ts';
import { cli, git, makeProject, scratchFolder, writeFiles } from '../../helpers/project.ts';

const WORKFLOW = '.github/workflows/hook-selftests.yml';
const GIT_HOOK = '.git/hooks/pre-commit';
const SOURCE = 'git+https://git.example.invalid/team/hook-selftests.git#v1';
const STOPPED = { exitCode: 1, all: expect.stringContaining('answer/malformed') };
const read = (root, file) => readFileSync(join(root, file), 'utf8');
const dependingOn = (source) => JSON.stringify({ devDependencies: { 'hook-selftests': source } });
const wired = (files) => makeProject({ wire: { event: 'UserPromptSubmit' }, files: { ...SOUND, ...files } });

test('--dry-run shows the diff that init then makes, and a second run makes none', async () => {
  const root = makeProject({ files: { 'sub/a': '' } }, { name: 'my projèct' });
  const init = ['init', '--from', SOURCE];
  const dry = await cli(root, [...init, '--dry-run']);
  expect(dry.stdout).toContain(`+++ b/${GIT_HOOK}\n@@ -0,0 +1,3 @@\n+#!/bin/sh\n`);
  expect([WORKFLOW, GIT_HOOK].filter((file) => existsSync(join(root, file)))).toEqual([]);

  expect((await cli(join(root, 'sub'), init)).stdout).toContain(dry.stdout.split('Without --dry-run')[0]);
  const written = [read(root, WORKFLOW), read(root, GIT_HOOK)];
  expect((await cli(root, init)).stdout).toMatch(/Nothing was changed\.$/);
  expect([read(root, WORKFLOW), read(root, GIT_HOOK)]).toEqual(written);
});

test("a new linked worktree is gated with the main one's packages, and the hook still does its own work", async () => {
  const root = dependentProject({ 'web/a': '' });
  writeFiles(root, { [GIT_HOOK]: '#!/bin/sh\ncd web\nPATH=$PATH:/opt\nexec echo its own work in "${PWD##*/}"\n' });
  const linked = join(scratchFolder(), 'linked');
  git(root, 'worktree', 'add', '-q', linked);
  await cli(linked, ['init']);

  const { commit } = developer();
  const ownWork = { exitCode: 0, all: expect.stringContaining('its own work in web') };
  expect(await commit(linked, { 'notes.md': 'a' })).toMatchObject(ownWork);
  expect(await commit(linked, BROKEN)).toMatchObject(STOPPED);
});

test('without the tool, init and the gate say so; with it on PATH, the gate runs it', async () => {
  const root = wired({});
  const { stdout } = await cli(root, ['init']);
  expect(stdout).toMatch(/teammates do not get the gate.*No workflow is written.*refuses every commit/s);
  expect(existsSync(join(root, '.github'))).toBe(false);
  expect(await developer().commit(root, BROKEN)).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining('neither in node_modules nor on PATH'),
  });
  const elsewhere = scratchFolder();
  install(elsewhere);
  expect(await developer(join(elsewhere, 'node_modules/.bin')).commit(root, BROKEN)).toMatchObject(STOPPED);
});

test('the copy of a package in a subfolder is found', async () => {
  const root = wired({ "o'neil web/package.json": dependingOn('1'), '.gitignore': 'node_modules\n' });
  install(join(root, "o'neil web"));
  await cli(root, ['init']);
  expect(await developer().commit(root, BROKEN)).toMatchObject(STOPPED);
});

test('each manager gets its lines, no line is lost, and one that git does not use is named', async () => {
  const root = dependentProject({
    '.pre-commit-config.yaml': "# Ours.\nrepos:\n-   repo: meta   # why\n    hooks: [{id: 'identity'}]\n",
    '.husky/pre-commit': 'npm test\n',
    'lefthook.yml': '# Ours.\r\npre-commit:\r\n  commands:\r\n    lint:\r\n      run: lint\r\n',
  });
  const { stdout } = await cli(root, ['init']);
  for (const name of ['pre-commit', 'husky', 'lefthook'])
    expect(stdout).toContain(`Git does not use ${name} in this clone, so no commit is checked yet.`);
  expect((await cli(root, ['init'])).stdout).toContain('Nothing was changed.');
  expect(git(root, 'diff', '--numstat')).toMatch(/^(\d+\t0\t\S+\n?){3}$/);
  expect(parse(read(root, '.pre-commit-config.yaml')).repos).toMatchObject([{ repo: 'meta' }, { repo: 'local' }]);
  expect(existsSync(join(root, GIT_HOOK))).toBe(false);
});

test("a manager's leftovers do not keep the gate from the hooks that git does run", async () => {
  const root = dependentProject({ '.husky/pre-commit': 'true\n', 'hooks/pre-commit': '#!/bin/sh\ntrue\n' });
  git(root, 'config', 'core.hooksPath', 'hooks');
  expect((await cli(root, ['init'])).stdout).toContain('once they run: git config core.hooksPath hooks');
  expect(await developer().commit(root, BROKEN)).toMatchObject(STOPPED);
});

test.each([
  ['default_stages: [pre-push]', ['pre-commit', 'pre-merge-commit']],
  ['default_stages: [push]', ['commit', 'merge-commit']],
  ['fail_fast: true', undefined],
])('under %s, the hook for pre-commit has the stages %j', async (line, stages) => {
  const root = dependentProject({ '.pre-commit-config.yaml': `${line}\nrepos: []\n` });
  await cli(root, ['init']);
  expect(parse(read(root, '.pre-commit-config.yaml')).repos[0].hooks[0].stages).toEqual(stages);
});

test('the lines of the first release are repaired, with the options that were added to them', async () => {
  const entry = `sh -c 'npx --yes hook-selftests \${GIT_INDEX_FILE:+--changed} "$@"' --`;
  const root = wired({
    '.husky/pre-commit': 'npx --yes hook-selftests --changed --fail-on warning || exit $?\nPATH=/opt\nnpm test\n',
    '.pre-commit-config.yaml': `repos:\n  - repo: local\n    hooks:\n      - id: hook-selftests\n        entry: ${entry} # ours\n`,
    'lefthook.yml': 'pre-commit:\n  commands:\n    hook-selftests:\n      run: npx --yes hook-selftests --changed\n',
    [WORKFLOW]: 'jobs:\n  check:\n    steps:\n      - run: npx --yes hook-selftests\n',
    '.github/workflows/scan.yml': 'run: npx hook-selftests --format sarif\n',
  });
  expect((await cli(root, ['init'])).stdout).toContain(`${WORKFLOW} has nowhere to get hook-selftests from`);
  expect(read(root, '.husky/pre-commit')).toMatch(/^PATH=\/opt\n.*\n.* --staged --fail-on warning .*\nnpm test\n$/);
  expect(read(root, '.pre-commit-config.yaml')).toMatch(/entry: .*command -v.*--staged.* # ours\n$/);
  expect(Object.values(parse(read(root, 'lefthook.yml')))).toEqual(
    Array(2).fill({ commands: { 'hook-selftests': { run: expect.stringMatching(/^hook_selftests=.* --staged$/) } } }),
  );
  expect(read(root, '.github/workflows/scan.yml')).toBe('run: npx --no -- hook-selftests --format sarif\n');

  await cli(root, ['init', '--from', SOURCE]);
  const steps = [{ run: `npm install --global '${SOURCE}'` }, { run: 'hook-selftests' }];
  expect(parse(read(root, WORKFLOW)).jobs.check.steps).toEqual(steps);
});

test.each([
  [GIT_HOOK, '#!/usr/bin/env python3\n', 'It is not a shell script.'],
  [GIT_HOOK, 'switched off\n', 'It has no run bit, so git skips it.'],
  [GIT_HOOK, '#!/bin/sh\n[ "$SKIP_SIMPLE_GIT_HOOKS" = 1 ] && exit\n', 'A hook manager wrote it'],
  [GIT_HOOK, Buffer.from([0x7f, 0x45, 0xff]), 'It cannot be read'],
  ['.pre-commit-config.yaml', 'repos: [\n', 'It is not valid YAML'],
  ['lefthook.toml', '[pre-commit]\n', 'It is not YAML.'],
  [WORKFLOW, 'name: Something else\n', 'It holds another workflow.'],
])('%s holding %j is left alone, with advice', async (file, text, cause) => {
  const root = dependentProject();
  writeFiles(root, { [file]: text });
  const { stdout } = await cli(root, ['init']);
  expect(stdout).toContain(`${file} is left alone. ${cause}`);
  expect(readFileSync(join(root, file))).toEqual(Buffer.from(text));
});

test('a hooks folder that other repositories share is left alone', async () => {
  const [root, shared] = [makeProject({}), scratchFolder()];
  git(root, 'config', 'core.hooksPath', shared);
  expect((await cli(root, ['init'])).stdout).toContain('It lies outside this repository.');
  expect(readdirSync(shared)).toEqual([]);
});

test('a workflow that runs the tool counts, but a comment does not', async () => {
  const root = makeProject({ files: { '.github/workflows/ci.yaml': 'run: hook-selftests\n' } });
  writeFiles(root, { [GIT_HOOK]: '#!/bin/sh\n# Add hook-selftests one day.\n' });
  chmodSync(join(root, GIT_HOOK), 0o700);
  expect((await cli(root, ['init'])).stdout).toContain('ci.yaml runs hook-selftests already.');
  expect(read(root, GIT_HOOK)).toContain('--staged');
});

test.for([
  [{ 'tools/it.tgz': '' }, ['--from', 'tools/it.tgz'], ['npm install --global ./tools/it.tgz', 'hook-selftests']],
  [
    { 'package.json': dependingOn(SOURCE), 'package-lock.json': '' },
    [],
    ['npm ci', './node_modules/.bin/hook-selftests'],
  ],
  [
    { 'a: b/package.json': dependingOn('file:../it.tgz') },
    [],
    ["cd './a: b' && npm install", "'./a: b/node_modules/.bin/hook-selftests'"],
  ],
  [
    { 'package.json': dependingOn(SOURCE), 'yarn.lock': '', '.yarnrc.yml': '' },
    [],
    ['corepack enable && yarn install', 'yarn run hook-selftests'],
  ],
])('the workflow for %j passes actionlint', async ([files, args, commands], context) => {
  const actionlint = needProgram(context, 'actionlint');
  const root = makeProject({ files });
  await cli(root, ['init', ...args]);
  expect(await execa(actionlint, [WORKFLOW], { cwd: root, reject: false })).toMatchObject({ stdout: '', exitCode: 0 });
  const { steps } = parse(read(root, WORKFLOW)).jobs.check;
  expect(steps.flatMap(({ run }) => run ?? [])).toEqual(commands);
});

test('a dependency on a tarball outside the repository is of no use to CI', async () => {
  const root = makeProject({ files: { 'package.json': dependingOn('file:../clone/it.tgz') } });
  expect((await cli(root, ['init'])).stdout).toContain('No workflow is written');
});

test.each(['hook-selftests', 'hook-selftests@1', '..', 'file:/opt/it.tgz'])('--from %s is refused', async (source) => {
  const root = makeProject({});
  expect(await cli(root, ['init', '--from', source])).toMatchObject({ exitCode: 2, stdout: '' });
});

test('in a project that the gate would take for a template, it says so', async () => {
  const root = makeProject({ files: { 'templates/web/.claude/settings.json': '{"hooks": {}}' } });
  expect((await cli(join(root, 'templates/web'), ['init'])).stdout).toContain('The gate does not check this project.');
});

test('a repository that is the home folder gets no gate, since that could check nothing', async () => {
  const root = makeProject({});
  expect(await cli(root, ['init'], { env: { HOME: root } })).toMatchObject({ exitCode: 2 });
  expect(existsSync(join(root, GIT_HOOK))).toBe(false);
});

test('outside a repository it says so', async () => {
  const folder = scratchFolder();
  expect(await cli(folder, ['init'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('a git repository'),
  });
  expect(readdirSync(folder)).toEqual([]);
});
