import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/package-files.ts';
import { BROKEN, dependentProject, developer, SOUND } from '../helpers/commits.ts';
import { needProgram } from '../helpers/programs.ts';
import { cli, git, writeFiles } from '../helpers/project.ts';

const HOOK = '.claude/hooks/hook';
const STOPPED = { exitCode: 1, all: expect.stringContaining('answer/malformed') };
const HUSKY = packageFile('node_modules/husky/bin.js');

/** The files that each has before `init`, and the command that hands git's hooks to it. */
const MANAGERS = {
  'a plain hook': () => [{}, ['true']],
  husky: () => [{ '.husky/pre-commit': 'true\n' }, [process.execPath, HUSKY]],
  'husky in a subfolder': () => [
    { 'web/.husky/pre-commit': 'cd web\ntrue\n' },
    [process.execPath, HUSKY, 'web/.husky'],
  ],
  lefthook: (context) => [
    { 'lefthook.yml': 'pre-commit:\n  jobs:\n    - run: "true"\n' },
    [needProgram(context, 'lefthook'), 'install'],
  ],
  'pre-commit': (context) => [
    { '.pre-commit-config.yaml': 'repos: []\n' },
    [needProgram(context, 'pre-commit'), 'install', '-t', 'pre-commit', '-t', 'pre-merge-commit'],
  ],
};

test.for(Object.keys(MANAGERS))('commits through %s, with partly staged files, lose no edit', async (name, context) => {
  const [files, install] = MANAGERS[name](context);
  const root = dependentProject({ ...files, 'notes.md': 'one\n' });
  const { run, commit } = developer();
  const stageThenEdit = (staged, onDisk) => {
    writeFiles(root, staged);
    git(root, 'add', '-A');
    writeFiles(root, onDisk);
    return onDisk;
  };
  const expectOnDisk = (expected) => {
    for (const [file, text] of Object.entries(expected)) expect(readFileSync(join(root, file), 'utf8')).toBe(text);
  };
  await run(root, ...install);
  expect((await cli(root, ['init'])).stdout).not.toContain('Git does not use');
  await run(root, ...install);
  expect(await commit(root, {})).toMatchObject({ exitCode: 0 });

  const mended = stageThenEdit({ ...BROKEN, 'notes.md': 'two\n' }, { ...SOUND, 'notes.md': 'three\n', 'new.md': 'a' });
  expect(await run(root, 'git', 'commit', '-m', 'Break')).toMatchObject(STOPPED);
  expectOnDisk(mended);
  expect(git(root, 'show', ':notes.md', `:${HOOK}`)).toBe(`two\n${BROKEN[HOOK].trimEnd()}`);

  const halfEdited = stageThenEdit({ [HOOK]: `${SOUND[HOOK]}# Sound.\n` }, { ...BROKEN, 'notes.md': 'four\n' });
  expect(await run(root, 'git', 'commit', '-m', 'Write')).toMatchObject({ exitCode: 0 });
  expectOnDisk(halfEdited);
  expect(git(root, 'show', 'HEAD:notes.md')).toBe('three');
  expect(git(root, 'stash', 'list')).toBe('');

  git(root, 'checkout', '-qb', 'broken');
  await commit(root, {}, '--no-verify');
  git(root, 'checkout', '-q', 'main');
  expect(await run(root, 'git', 'merge', '--no-ff', '--no-edit', 'broken')).toMatchObject(STOPPED);
});
