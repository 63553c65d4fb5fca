import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/package-files.ts';
import { install } from '../helpers/commits.ts';
import { makeProject, scratchFolder } from '../helpers/project.ts';
import { guardThatExits, settingsWith } from '../plugin/support.ts';
import { offline, playOffline } from './offline.ts';
import { bash, binary } from './support.ts';

test('the plugin installs from this repository, and the model that writes a guard that exits 1 is told', async () => {
  const root = makeProject({ files: { '.claude/settings.json': settingsWith(), '.gitignore': 'node_modules\n' } });
  install(root);
  const home = scratchFolder();
  await execa('mkdir', [join(home, 'clone')]);
  await execa('cp', ['-R', packageFile('.claude-plugin'), packageFile('plugin'), join(home, 'clone')]);
  const plugin = (...args) => offline(root, home, [binary, 'plugin', ...args]);
  for (const folder of ['clone', 'clone/plugin'])
    expect((await plugin('validate', join(home, folder))).stdout).toMatch(/Validation passed$/);
  await plugin('marketplace', 'add', join(home, 'clone'));
  await plugin('install', 'hook-selftests@hook-selftests');

  const file_path = join(root, '.claude/hooks/guard.sh');
  const edit = (old_string, new_string) => ({ name: 'Edit', input: { file_path, old_string, new_string } });
  const turns = [
    { name: 'Skill', input: { skill: 'hook-selftests:write-hook' } },
    { name: 'Write', input: { file_path: join(root, 'notes.txt'), content: 'Nothing about hooks.\n' } },
    { name: 'Write', input: { file_path, content: guardThatExits(1) } },
    edit('exit 1', 'exit 2'),
    bash('deploy-now'),
    edit('exit 2', 'exit 2 2>/dev/null'),
    edit("echo 'BLOCKED: ask before you deploy.' >&2; ", ''),
  ];
  const { takes } = await playOffline(root, home, { steps: [{ prompt: 'Guard deploys.', turns }] });
  const [, skill, notes, broken, mended, deploy, harmless, wordless] = takes[0].requests
    .filter(({ isTurn }) => isTurn)
    .map(({ texts }) => texts.join('\n'));

  expect(skill).toContain('Otherwise write the test first');
  expect(notes).not.toContain('new finding');
  expect(broken).toMatch(/guard\.sh:3: error answer\/does-not-block: .*\n.*\n {2}fix: .*exit 2/);
  expect(mended).not.toContain('error answer/');
  expect(deploy).toContain('BLOCKED: ask before you deploy.');
  expect(harmless).not.toContain('new finding');
  expect(wordless).toContain('answer/no-reason');
  expect(readFileSync(file_path, 'utf8')).not.toContain('BLOCKED');
});
