import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { packageFile } from '../../src/package-files.ts';
import { BROKEN, dependentProject, developer } from '../helpers/commits.ts';
import { needProgram } from '../helpers/programs.ts';
import { cli, git, makeProject, scratchFolder } from '../helpers/project.ts';

const MANIFEST = packageFile('.pre-commit-hooks.yaml');
const STOPPED = { exitCode: 1, all: expect.stringContaining('answer/malformed') };

/** Our manifest, but taking the tool from PATH: the `node` language would install it from the network. */
function configuration() {
  const hooks = parse(readFileSync(MANIFEST, 'utf8')).map((hook) => ({ ...hook, language: 'system' }));
  const repo = makeProject({ files: { '.pre-commit-hooks.yaml': stringify(hooks) } });
  return stringify({ repos: [{ repo, rev: git(repo, 'rev-parse', 'HEAD'), hooks: [{ id: 'hook-selftests' }] }] });
}

test('the manifest is valid', async (context) => {
  const { exitCode } = await developer().run(
    packageFile('.'),
    needProgram(context, 'pre-commit'),
    'validate-manifest',
    MANIFEST,
  );
  expect(exitCode).toBe(0);
});

test('a broken hook stops a commit in a linked worktree, and the repository is unharmed', async (context) => {
  const preCommit = needProgram(context, 'pre-commit');
  const root = dependentProject({ '.pre-commit-config.yaml': configuration() });
  const linked = join(scratchFolder(), 'linked');
  git(root, 'worktree', 'add', '-q', linked);
  const { run, commit } = developer(join(root, 'node_modules/.bin'));
  await run(root, preCommit, 'install');
  const config = readFileSync(join(root, '.git/config'), 'utf8');

  expect(await commit(linked, { 'notes.md': 'a' })).toMatchObject({ exitCode: 0 });
  expect(await commit(linked, BROKEN)).toMatchObject(STOPPED);
  expect(git(root, 'log', '--all', '--format=%s')).toBe('Change\nStart');
  expect(git(linked, 'status', '--porcelain')).toBe('M  .claude/hooks/hook');
  expect(readFileSync(join(root, '.git/config'), 'utf8')).toBe(config);
});

test.for([
  ['the manifest', configuration],
  ['the local hook of init', () => 'repos: []\n'],
])('with %s, a commit checks what changed and --all-files checks all', async ([, makeConfiguration], context) => {
  const preCommit = needProgram(context, 'pre-commit');
  const root = dependentProject({ '.pre-commit-config.yaml': makeConfiguration() });
  const { run, commit } = developer(join(root, 'node_modules/.bin'));
  await cli(root, ['init']);
  await run(root, preCommit, 'install');

  expect(await commit(root, BROKEN)).toMatchObject(STOPPED);
  await commit(root, BROKEN, '--no-verify');
  expect(await commit(root, { 'notes.md': 'a' })).toMatchObject({ exitCode: 0 });
  expect(await run(root, preCommit, 'run', '--all-files')).toMatchObject(STOPPED);
});
