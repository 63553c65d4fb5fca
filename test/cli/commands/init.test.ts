import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { BROKEN, dependentProject, developer, install } from '../../helpers/commits.ts';
import { needProgram } from '../../helpers/programs.ts';
import { cli, git, makeProject, scratchFolder, writeFiles } from '../../helpers/project.ts';

const WORKFLOW = '.github/workflows/hook-selftests.yml';
const GIT_HOOK = '.git/hooks/pre-commit';
const read = (root, file) => readFileSync(join(root, file), 'utf8');

test('--dry-run shows the diff that init then makes, and a second run makes none', async () => {
  const root = makeProject({ files: { 'sub/a': '' } }, { name: 'my projèct' });
  const dry = await cli(root, ['init', '--dry-run']);
  expect(dry.stdout).toContain(`+++ b/${GIT_HOOK}\n@@ -0,0 +1,2 @@\n+#!/bin/sh\n+npx --yes hook-selftests --changed`);
  expect([WORKFLOW, GIT_HOOK].filter((file) => existsSync(join(root, file)))).toEqual([]);

  expect((await cli(join(root, 'sub'), ['init'])).stdout).toContain(dry.stdout.split('Without --dry-run')[0]);
  const written = [read(root, WORKFLOW), read(root, GIT_HOOK)];
  expect((await cli(root, ['init'])).stdout).toMatch(/already\.\n\n.*already\.\n\nNothing was changed\.$/);
  expect([read(root, WORKFLOW), read(root, GIT_HOOK)]).toEqual(written);
});

test('a plain git hook stops a commit that breaks a hook, and still does its own work', async () => {
  const root = dependentProject();
  writeFiles(root, { [GIT_HOOK]: '#!/bin/sh\nexec echo its own work\n' });
  const linked = join(scratchFolder(), 'linked');
  git(root, 'worktree', 'add', '-q', linked);
  install(linked);
  await cli(linked, ['init']);

  const { commit } = developer();
  expect(await commit(linked, { 'notes.md': 'a' })).toMatchObject({
    exitCode: 0,
    all: expect.stringContaining('its own work'),
  });
  expect(await commit(linked, BROKEN)).toMatchObject({ exitCode: 1, all: expect.stringContaining('answer/malformed') });
});

test('each manager that is in use gets its lines, and no line is lost', async () => {
  const files = {
    '.pre-commit-config.yaml': "# Ours.\nrepos:\n-   repo: meta   # why\n    hooks: [{id: 'identity'}]\n",
    '.husky/pre-commit': 'npm test\n',
    'lefthook.yml': '# Ours.\r\npre-commit:\r\n  commands:\r\n    lint:\r\n      run: lint\r\n',
  };
  const root = dependentProject(files);
  await cli(root, ['init']);
  await cli(root, ['init']);
  expect(git(root, 'diff', '--numstat')).toMatch(
    /^1\t0\t.husky\/pre-commit\n\d+\t0\t.pre-commit-config.yaml\n2\t0\tlefthook.yml$/,
  );
  expect(parse(read(root, '.pre-commit-config.yaml')).repos).toMatchObject([{ repo: 'meta' }, { repo: 'local' }]);
  expect(parse(read(root, 'lefthook.yml'))['pre-commit'].commands['hook-selftests']).toEqual({
    run: 'npx --no -- hook-selftests --changed',
  });
  expect(existsSync(join(root, GIT_HOOK))).toBe(false);
});

test.each([
  [GIT_HOOK, '#!/usr/bin/env python3\n', 'It is not a shell script.'],
  [GIT_HOOK, 'switched off\n', 'It has no run bit, so git skips it.'],
  [GIT_HOOK, Buffer.from([0x7f, 0x45, 0xff]), 'It cannot be read'],
  ['.pre-commit-config.yaml', 'repos: [\n', 'It is not valid YAML'],
  ['lefthook.toml', '[pre-commit]\n', 'It is not YAML.'],
  [WORKFLOW, 'name: Something else\n', 'It holds another workflow.'],
])('%s holding %j is left alone, with advice', async (file, text, cause) => {
  const root = makeProject({});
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
  const root = makeProject({ files: { '.github/workflows/ci.yaml': 'run: npx hook-selftests\n' } });
  writeFiles(root, { [GIT_HOOK]: '#!/bin/sh\n# Add hook-selftests one day.\n' });
  chmodSync(join(root, GIT_HOOK), 0o700);
  expect((await cli(root, ['init'])).stdout).toMatch(
    /\+npx .*ci\.yaml runs hook-selftests already\..*Changed 1 file\./s,
  );
});

test.for([
  [{}, ['npx --yes hook-selftests']],
  [
    { 'package.json': '{}', 'pnpm-lock.yaml': '' },
    [expect.stringContaining('pnpm install'), 'npx --yes hook-selftests'],
  ],
  [
    { 'package.json': '{"dependencies": {"hook-selftests": "1"}}', 'package-lock.json': '' },
    ['npm ci', 'npx --no -- hook-selftests'],
  ],
])('the workflow for %j passes actionlint', async ([files, commands], context) => {
  const actionlint = needProgram(context, 'actionlint');
  const root = makeProject({ files });
  await cli(root, ['init']);
  expect(await execa(actionlint, [WORKFLOW], { cwd: root, reject: false })).toMatchObject({ stdout: '', exitCode: 0 });
  const { steps } = parse(read(root, WORKFLOW)).jobs.check;
  expect(steps.slice(3).map(({ run }) => run)).toEqual(commands);
});

test('outside a repository it says so', async () => {
  const folder = scratchFolder();
  expect(await cli(folder, ['init'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('a git repository'),
  });
  expect(readdirSync(folder)).toEqual([]);
});
