import { expect, test } from 'vitest';
import { SOUND } from '../helpers/commits.ts';
import { cli, git, makeProject, writeFiles } from '../helpers/project.ts';

const NO_HOOKS = { '.claude/settings.json': '{"permissions": {}}' };
const REFUSED = { exitCode: 2, stderr: expect.stringContaining('nothing wires .claude/hooks/hook') };

test('scripts in the hooks folder, and no hook, is no pass', async () => {
  expect(await cli(makeProject({ files: { ...SOUND, ...NO_HOOKS } }))).toMatchObject(REFUSED);
});

test.each([
  [{ 'api/.claude/settings.json': '{}', 'api/.claude/hooks/a.py': '' }, []],
  [{ 'hooks/hooks.json': '{"hooks": {}}', '.claude-plugin/plugin.json': '{"name": "a"}', 'hooks/a.py': '' }, []],
  [{ '.claude/settings.json': '{"Hooks": {}}', '.claude/hooks/a.py': '' }, ['.']],
])('nor is %j, with the paths %j', async (files, paths) => {
  const stderr = expect.stringContaining('hooks/a.py, so the client never runs it');
  expect(await cli(makeProject({ files }), paths)).toMatchObject({ exitCode: 2, stderr });
});

test.each([
  [{ '.claude/hooks/README.md': 'None yet.' }],
  [{ ...SOUND, 'hook-selftests.json': '{"ignore": [".claude/hooks/"]}' }],
])('beside %j it is one', async (files) => {
  expect(await cli(makeProject({ files: { ...files, ...NO_HOOKS } }))).toMatchObject({ exitCode: 0 });
});

test('the gate stops the commit that loses the wiring, but not the next, nor one that removes the script too', async () => {
  const root = makeProject({ wire: { event: 'Stop' }, files: SOUND });
  const gate = (files) => {
    writeFiles(root, files);
    git(root, 'add', '-A');
    return cli(root, ['--staged']);
  };
  expect(await gate(NO_HOOKS)).toMatchObject(REFUSED);
  git(root, 'commit', '-qm', 'Lose it');
  expect(await gate({ 'a.md': '' })).toMatchObject({ exitCode: 0 });
  git(root, 'rm', '-qr', '.claude');
  expect(await gate({})).toMatchObject({ exitCode: 0 });
});
