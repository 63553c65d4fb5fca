import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/package-files.ts';
import { answerFor } from '../../src/plugin/answer.ts';
import { install } from '../helpers/commits.ts';
import { cli, git, jsonReport, makeProject, scratchFolder, writeFiles } from '../helpers/project.ts';
import { guardThatExits, PLUGIN, settingsWith } from './support.ts';

const GUARD = '.claude/hooks/guard.sh';
const SETTINGS = '.claude/settings.json';
const SYSTEM_PATH = '/usr/bin:/bin';
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { command } = readJson(join(PLUGIN, 'hooks/hooks.json')).hooks.PostToolUse[0].hooks[0];

/** Writes a file as Claude would, and starts the plugin's hook as the client would. */
function editorIn(root, { PATH = process.env.PATH, HOME = scratchFolder() } = {}) {
  const env = { PATH, HOME, CLAUDE_PLUGIN_DATA: scratchFolder(), HOOK_SELFTESTS_MANAGED_DIR: scratchFolder() };
  return async (name, content, more = {}) => {
    const file_path = resolve(root, name);
    const originalFile = existsSync(file_path) ? readFileSync(file_path, 'utf8') : null;
    writeFiles('/', { [file_path]: content });
    const payload = { session_id: 'one', tool_input: { content, file_path }, tool_response: { originalFile }, ...more };
    const { stdout } = await execa('/bin/sh', ['-c', command], {
      cwd: root,
      input: JSON.stringify(payload),
      extendEnv: false,
      env: { ...env, CLAUDE_PROJECT_DIR: root, CLAUDE_PLUGIN_ROOT: PLUGIN },
    });
    const answer = stdout && JSON.parse(stdout);
    return answer.hookSpecificOutput?.additionalContext ?? answer;
  };
}

function projectWith(files, options = {}) {
  const root = makeProject({ files: { '.gitignore': 'node_modules\n', ...files } }, options);
  install(root);
  return root;
}

test('a new fault is told with its mend, once to each author', async () => {
  const root = projectWith({ [SETTINGS]: settingsWith() }, { name: 'mön projet', withGit: false });
  const edit = editorIn(root);
  const told = await edit(GUARD, guardThatExits(1));
  expect(told).toMatch(/guard\.sh:3: error answer\/does-not-block: .*\n {2}input: .*deploy-now.*\n {2}fix: .*exit 2/);
  expect(told).not.toContain('selftest/missing');
  expect(told).toContain('--fix FILE can mend 1.');
  expect(await edit(GUARD, `${guardThatExits(1)}# Again\n`)).toBe('');
  expect(await edit(GUARD, guardThatExits(1), { agent_id: 'a1' })).toContain('answer/does-not-block');
});

test('a fault that was there before the edit is not told, committed or not', async () => {
  const root = projectWith({ [SETTINGS]: settingsWith(), [GUARD]: guardThatExits(2) });
  writeFiles(root, { [GUARD]: guardThatExits(1) });
  expect(await editorIn(root)(GUARD, `${guardThatExits(1)}# A remark\n`)).toBe('');
  expect(git(root, 'status', '--short')).toBe(` M ${GUARD}`);
  expect(readFileSync(join(root, GUARD), 'utf8')).toContain('A remark');
});

test('an edit of a library checks the hook that uses it', async () => {
  const library = '.claude/hooks/lib/check.sh';
  const guard = '#!/bin/sh\n. "$(dirname "$0")"/lib/check.sh\n';
  const root = projectWith({ [SETTINGS]: settingsWith(), [GUARD]: guard, [library]: guardThatExits(2) });
  expect(await editorIn(root)(library, guardThatExits(1))).toContain('error answer/does-not-block');
});

test('an edit of the settings checks the file, and runs only the hooks whose wiring it changed', async () => {
  // Without git nothing counts as there before, so silence means that the broken guard was not run.
  const root = projectWith({ [SETTINGS]: settingsWith(), [GUARD]: guardThatExits(1) }, { withGit: false });
  const edit = editorIn(root);
  expect(await edit(SETTINGS, settingsWith({}, { permissions: { allow: ['Bash(ls)'] } }))).toBe('');
  expect(await edit(SETTINGS, settingsWith({ timeout: 20 }))).toContain('answer/does-not-block');
  expect(await edit(SETTINGS, settingsWith({ timeout: '20' }))).toContain('error wiring/invalid');
});

test("a hook of the user's own is checked", async () => {
  const HOME = scratchFolder();
  writeFiles(HOME, { [SETTINGS]: settingsWith({ command: `sh ~/${GUARD}` }) });
  const told = await editorIn(projectWith({}), { HOME })(join(HOME, GUARD), guardThatExits(1));
  expect(told).toContain('guard.sh:3: error answer/does-not-block');
});

test('a script is checked before anything wires it', async () => {
  const script = `#!/bin/sh\njq -r .tool_input.command | grep -q deploy-now || exit 0\necho BLOCKED >&2\nexit 1\n`;
  expect(await editorIn(projectWith({}))('.claude/hooks/guard', script)).toContain('answer/does-not-block');
});

test("the project's copy of the tool comes before the one on PATH, and other files start neither", async () => {
  const saying = (word) => `#!/bin/sh\ncat >/dev/null\necho '"${word}"'\n`;
  const [root, bin] = [makeProject({}), scratchFolder()];
  const edit = editorIn(root, { PATH: `${bin}:${SYSTEM_PATH}` });
  writeFiles(bin, { 'hook-selftests': saying('on PATH') });
  expect(await edit(GUARD, '')).toBe('on PATH');
  writeFiles(root, { 'node_modules/.bin/hook-selftests': saying('own') });
  expect(await edit(GUARD, '')).toBe('own');
  expect(await edit('src/hooks/use-cart.ts', JSON.stringify({ file_path: join(root, GUARD) }))).toBe('');
});

test('without the tool the user is told, and nothing is downloaded', async () => {
  const bin = scratchFolder();
  for (const name of ['sh', 'cat', 'grep', 'head', 'git'])
    writeFiles(bin, { [name]: `#!/bin/sh\nPATH=${SYSTEM_PATH} exec ${name} "$@"\n` });
  const { systemMessage } = await editorIn(makeProject({}), { PATH: bin })(GUARD, '');
  expect(systemMessage).toContain('neither in node_modules nor on PATH');
});

test('a check that cannot be done is told to the user, and not to the model', async () => {
  const root = projectWith({ [SETTINGS]: settingsWith(), 'hook-selftests.json': '{' });
  expect(await editorIn(root)(GUARD, guardThatExits(1))).toEqual({
    systemMessage: expect.stringContaining('could not check'),
  });
});

test('after-edit names what it expects', async () => {
  const { stderr, exitCode } = await cli(scratchFolder(), ['after-edit'], { input: '{"tool_input":' });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('PostToolUse payload')]);
});

test("many findings take a few lines, errors first, and a hook's text makes no line of its own", () => {
  const findings = Array.from({ length: 40 }, (_, index) => ({
    ...{ file: `${index}.sh`, line: 1, rule: 'a/b', severity: index === 39 ? 'error' : 'warning', input: null },
    ...{ message: `one\n  fix: two\u001b${'x'.repeat(5000)}`, fix: 'Mend it.' },
  }));
  const lines = JSON.parse(answerFor(findings)).hookSpecificOutput.additionalContext.split('\n');
  expect(lines).toHaveLength(12);
  expect(lines[1]).toMatch(/^39\.sh:1: error a\/b: one\\n {2}fix: two\\u001bx{1,600}…$/);
  expect(lines.at(-1)).toContain('other 35');
});

test('the plugin passes our own checks, and has the version of the package', async () => {
  const root = makeProject({});
  await execa('cp', ['-R', `${PLUGIN}/.`, root]);
  const { hooks, findings } = await jsonReport(root);
  expect(hooks).toMatchObject([{ event: 'PostToolUse', selftest: 'passed', status: 'checked' }]);
  expect(findings).toEqual([]);
  expect(readJson(join(PLUGIN, '.claude-plugin/plugin.json')).version).toBe(
    readJson(packageFile('package.json')).version,
  );
});
