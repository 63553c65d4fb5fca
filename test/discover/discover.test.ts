import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { packageFile } from '../../src/package-files.ts';
import { git, scratchFolder, writeFiles } from '../helpers/project.ts';
import { find, folderOf, frontmatter, idsOf, MARKED, SCRIPT, wiring } from './support.ts';

const OWN = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh';
const PROJECT = { '.claude/settings.json': wiring(OWN), '.claude/hooks/a.sh': SCRIPT };
const PLUGIN = { 'hooks/hooks.json': wiring('"${CLAUDE_PLUGIN_ROOT}/p.sh"'), 'p.sh': SCRIPT };

const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const placesOf = ({ hooks }) => hooks.map(({ wiring: { place } }) => `${place.file}:${place.line}:${place.column}`);

describe.each([true, false])('with git: %s', (withGit) => {
  test('wiring is found in every place that the client reads', () => {
    const root = folderOf(
      {
        '.gitignore': '.claude/\n',
        '.claude/settings.json': wiring('echo 1'),
        '.claude/settings.local.json': wiring('echo 2'),
        '.claude/skills/test/SKILL.md': frontmatter('echo 3'),
        '.claude/agents/team/a.md': frontmatter('echo 4', 'Stop'),
        '.claude/commands/c.md': frontmatter('echo 5'),
        '.claude/worktrees/copy/.claude/settings.json': wiring('echo no'),
        'claude/settings.json': wiring('echo 6'),
        'plugins/a/hooks/hooks.json': wiring('echo 7'),
        'plugins/b/.claude-plugin/plugin.json': JSON.stringify({ hooks: ['./more.json'] }),
        'plugins/b/more.json': wiring('echo 8'),
        'plugins/c/.claude-plugin/plugin.json': wiring('echo 9'),
        '.cursor/skills/s/SKILL.md': frontmatter('echo no'),
        'docs/commands/page.md': frontmatter('echo no'),
        '.vscode/settings.json': '{ // not ours\n}',
        '.github/hooks/hooks.json': wiring('echo no'),
        'web/hooks/hooks.json': '{ "useThing": true }',
      },
      { withGit },
    );
    const { hooks, wiringFiles } = find(root);
    expect(
      hooks
        .map(({ wiring }) => wiring.handler.command.slice(5))
        .sort()
        .join(''),
    ).toBe('123456789');
    expect(hooks.find(({ wiring }) => wiring.in.kind === 'agent').wiring.event).toBe('SubagentStop');
    expect(wiringFiles.flatMap(({ faults }) => faults)).toEqual([]);
  });

  test('the project is found from a subfolder, and from a named file', () => {
    const root = folderOf({ ...PROJECT, 'src/deep/x': '' }, { withGit });
    expect(find(root, { cwd: 'src/deep' }).root).toBe(root);
    expect(find(root, { cwd: 'src', paths: ['../.claude/hooks/a.sh'] }).root).toBe(root);
    expect(find(root, { paths: ['.claude'] }).hooks).toHaveLength(1);
  });

  test('a nested project has its own folder, and is the project when it is named', () => {
    const root = folderOf(under('packages/a', PROJECT), { withGit });
    const [hook] = find(root).hooks;
    expect(hook.wiring).toMatchObject({ projectDir: join(root, 'packages/a') });
    expect(hook.script.file).toBe('packages/a/.claude/hooks/a.sh');
    expect(find(root, { paths: ['packages/a'] }).root).toBe(join(root, 'packages/a'));
  });

  test('fixtures and templates are checked only when they are named', () => {
    const root = folderOf(
      {
        ...under('tests/broken', { ...PROJECT, 'm.sh': MARKED }),
        ...under('templates/x', PLUGIN),
        ...under('plugins/test', PLUGIN),
      },
      { withGit },
    );
    expect(find(root)).toMatchObject({
      skipped: ['templates/x', 'tests/broken'],
      hooks: [{ id: 'PreToolUse:plugins/test/p.sh' }],
    });
    expect(find(root, { paths: ['tests/broken'] }).hooks).toHaveLength(2);
    expect(find(root, { paths: ['templates/x/p.sh'] }).hooks).toMatchObject([{ wiring: { event: 'PreToolUse' } }]);
  });
});

test('a path narrows the project to its hooks, under the same ids', () => {
  const root = folderOf({ ...PROJECT, ...under('a', PLUGIN), ...under('b', PLUGIN), 'loose.py': 'pass\n' });
  expect(idsOf(find(root, { paths: ['a'] }))).toEqual(['PreToolUse:a/p.sh']);
  expect(idsOf(find(root, { paths: ['b/hooks/hooks.json', 'a/p.sh'] }))).toEqual([
    'PreToolUse:a/p.sh',
    'PreToolUse:b/p.sh',
  ]);
  expect(find(root, { paths: ['loose.py'] })).toMatchObject({ hooks: [{ id: 'loose.py' }], wiringFiles: [] });
  expect(() => find(root, { paths: ['gone'] })).toThrow('gone: no such file or directory');
});

test('a named script keeps the faults that switch it off, and no others', () => {
  const settings = JSON.parse(wiring([OWN, { command: 'true', timeout: '5' }, { command: 'date', typo: 1 }]));
  const root = folderOf({ ...PROJECT, '.claude/settings.json': JSON.stringify(settings) });
  const { hooks, wiringFiles } = find(root, { paths: ['.claude/hooks/a.sh'] });
  expect(hooks[0].wiring.inactive).toContain('whole file');
  expect(wiringFiles[0].faults.map(({ voids }) => voids)).toEqual(['file']);
});

test('ids are unique, and do not depend on order', () => {
  const handlers = [`${OWN} x`, `${OWN} y`, 'echo', 'date'];
  const byCommand = (order) => {
    const { hooks } = find(folderOf({ ...PROJECT, '.claude/settings.json': wiring(order) }));
    return Object.fromEntries(hooks.map(({ id, wiring }) => [wiring.handler.command, id]));
  };
  expect(byCommand(handlers.toReversed())).toEqual(byCommand(handlers));
  expect(new Set(Object.values(byCommand(handlers))).size).toBe(4);
});

test('files as editors save them give the same places', () => {
  const files = { '.claude/settings.json': wiring('echo é'), '.claude/agents/a.md': frontmatter('echo é') };
  const saved = Object.entries(files).map(([name, text]) => [name, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  const expected = ['.claude/settings.json:8:24', '.claude/agents/a.md:7:20'];
  expect(placesOf(find(folderOf(files)))).toEqual(expected);
  expect(placesOf(find(folderOf(Object.fromEntries(saved), { name: 'my pröject', withGit: true })))).toEqual(expected);
});

test('loose YAML under another key does not hide the hooks', () => {
  const text = frontmatter('echo').replace('name: x', 'description: Use when: asked\nargument-hint: [a] [b]');
  expect(placesOf(find(folderOf({ '.claude/commands/a.md': text })))).toEqual(['.claude/commands/a.md:8:20']);
});

test('the client never starts a duplicate, or anything under disableAllHooks', () => {
  const inactive = (local) =>
    find(folderOf({ ...PROJECT, '.claude/settings.local.json': local })).hooks.map(({ wiring }) => wiring.inactive);
  expect(inactive(wiring(OWN))).toEqual([
    expect.stringContaining('same handler at .claude/settings.local.json:8'),
    undefined,
  ]);
  expect(inactive(wiring(OWN, { matcher: 'Edit' }))).toEqual([undefined, undefined]);
  expect(inactive('{ "disableAllHooks": true }')).toEqual(['.claude/settings.local.json sets disableAllHooks']);
});

test.each(['claude', '.claude', 'home/.claude', '.'])('~/.claude stands for %s in a dotfiles repository', (folder) => {
  const root = folderOf(under(folder, { 'settings.json': wiring('$HOME/.claude/hooks/a.sh'), 'hooks/a.sh': SCRIPT }));
  expect(find(root)).toMatchObject({
    claudeHome: join(root, folder),
    hooks: [{ script: { file: join(folder, 'hooks/a.sh') } }],
  });
});

describe("the user's own settings", () => {
  const homeWithProject = () => {
    const home = scratchFolder();
    writeFiles(home, {
      '.claude/settings.json': wiring('~/.claude/hooks/mine.sh', { env: { A: 'user', B: 'user' } }),
      '.claude/hooks/mine.sh': SCRIPT,
      '.claude/skills/s/SKILL.md': frontmatter('echo'),
      'notes/x': '',
      'work/.claude/settings.json': wiring('date', { env: { B: 'project' } }),
    });
    return home;
  };

  test('are never taken for a project', () => {
    const home = homeWithProject();
    git(home, 'init', '-q');
    expect(find(home, { cwd: 'notes', home })).toMatchObject({ root: join(home, 'notes'), hooks: [] });
    expect(() => find(home, { home })).toThrow('--user');
    expect(() => find(home, { home, cwd: 'work', paths: ['../.claude/hooks/mine.sh'] })).toThrow('--user');
  });

  test('may lack a script, as may their source in a dotfiles repository', () => {
    const home = homeWithProject();
    const settings = wiring('~/.claude/hooks/gone.sh');
    writeFiles(home, {
      '.claude/settings.json': settings,
      'dots/claude/settings.json': settings,
      'dots/claude/hooks/a.sh': SCRIPT,
    });
    expect(find(home, { cwd: 'work', home, user: true }).hooks[0].wiring.missingScript).toBe('~/.claude/hooks/gone.sh');
    expect(find(home, { cwd: 'dots', home }).hooks[0].wiring.missingScript).toBe('claude/hooks/gone.sh');
  });

  test('are not reached through a link', () => {
    const home = homeWithProject();
    symlinkSync(join(home, '.claude'), join(home, 'notes/.claude'));
    expect(find(home, { cwd: 'notes', home }).hooks).toEqual([]);
    symlinkSync(join(home, '.claude/skills'), join(home, 'work/.claude/skills'));
    symlinkSync('/', join(home, 'work/.claude/everything'));
    expect(find(home, { cwd: 'work', home })).toMatchObject({ hooks: [{}], problems: [] });
  });

  test('are read with user, and so are managed settings', () => {
    const home = homeWithProject();
    const managedFolder = scratchFolder();
    writeFiles(managedFolder, { 'managed-settings.d/a.json': wiring('id', { event: 'Stop' }) });
    const project = find(home, { cwd: 'work', home, managedFolder, user: true });
    expect(idsOf(project)).toEqual([
      `Stop:${managedFolder}/managed-settings.d/a.json`,
      'PreToolUse:~/.claude/hooks/mine.sh',
      'PreToolUse:.claude/settings.json',
      'PreToolUse:~/.claude/skills/s/SKILL.md',
    ]);
    expect(project.hooks[2].wiring.env).toEqual({ A: 'user', B: 'project' });
    writeFiles(home, { 'work/.claude/settings.local.json': '{ "disableAllHooks": true }' });
    const { hooks } = find(home, { cwd: 'work', home, managedFolder, user: true });
    expect(hooks.map(({ wiring }) => !wiring.inactive)).toEqual([true, false, false, false]);
    expect(find(home, { home, user: true }).root).toBe(join(home, '.claude'));
  });
});

test("git runs no monitor, writes no index and is not led astray by a hook's variables", () => {
  const root = folderOf({ 'm.sh': MARKED, monitor: '#!/bin/sh\ntouch ran\n' }, { withGit: true });
  git(root, 'config', 'core.fsmonitor', './monitor');
  const index = readFileSync(join(root, '.git/index'));
  vi.stubEnv('GIT_DIR', join(folderOf({ other: '' }, { withGit: true }), '.git'));
  vi.stubEnv('GIT_WORK_TREE', scratchFolder());
  const project = find(root);
  vi.unstubAllEnvs();
  expect(idsOf(project)).toEqual(['m.sh']);
  expect(existsSync(join(root, 'ran'))).toBe(false);
  expect(readFileSync(join(root, '.git/index'))).toEqual(index);
});

test('our own source and tests hold no hook', () => {
  expect(find(packageFile(''), { paths: ['src', 'test'] }).hooks).toEqual([]);
});
