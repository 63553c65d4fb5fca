import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { openProject } from '../../src/api/project.ts';
import { discover } from '../../src/discover/discover.ts';
import { cli, jsonReport, scratchFolder, writeFiles } from '../helpers/project.ts';
import { cached, catalogue, fromGit, layOut, on, plugin, SET_UPS } from './set-ups.ts';

afterEach(() => vi.unstubAllEnvs());

const BROKEN_GUARD = '#!/bin/sh\ngrep -q "npm publish" || exit 0\necho "BLOCKED: no releases" >&2\nexit 1\n';
const withGuard = () =>
  layOut({
    files: {
      ...fromGit({ a: [{}], idle: [{}] }),
      ...plugin(cached('a'), 'a', on('PreToolUse', { command: '"${CLAUDE_PLUGIN_ROOT}"/guard.sh' })),
      [`${cached('a')}/guard.sh`]: BROKEN_GUARD,
      '.claude/settings.json': { hooks: on('Stop', { command: './gone.sh' }), enabledPlugins: { 'idle@shop': false } },
    },
  });

test.each(SET_UPS)('$name', async (setUp) => {
  const { root, env } = layOut(setUp);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const project = await openProject({ cwd: root, user: true, jobs: 1 });
  const firings = await Promise.all(
    ['SessionStart', 'Stop'].map((event) => project.fire({ event, fields: {} })),
  ).finally(project.close);
  const words = firings.flatMap(({ handlers }) => handlers.flatMap(({ answer }) => answer?.stdout.trim() || []));
  expect(words.sort()).toEqual(setUp.words);
});

test("findings in an installed plugin stand under its name and version, apart from the user's own", async () => {
  const { root, env } = withGuard();
  const { stdout } = await cli(root, ['--user'], { env });
  expect(stdout).toMatch(
    /^In the plugin a@shop 1\.0\.0:\n.*guard\.sh.*does-not-block.*In your own hooks:\n.*gone\.sh/s,
  );
});

test("an installed plugin's folder can be named, and the rest of the set-up is then not read", async () => {
  const { root, home, env } = withGuard();
  const { hooks, findings } = await jsonReport(root, [cached('a').replace('@HOME@', home)], { env });
  expect(hooks.map(({ id, status }) => [id, status])).toEqual([['PreToolUse:guard.sh', 'checked']]);
  expect(findings.map(({ rule }) => rule)).toContain('answer/does-not-block');
});

test.each([[['list']], [['fire', 'Stop']]])("%j says when it has left out the user's own hooks", async (args) => {
  const { root, env } = withGuard();
  expect((await cli(root, args, { env })).stdout).toContain('Add --user');
  expect((await cli(root, [...args, '--user'], { env })).stdout).not.toContain('Add --user');
});

test('a plugin that managed settings turn on outlasts the switches of other settings', () => {
  const { root, home } = layOut({
    files: { ...fromGit({ a: [{}], b: [{}] }), '.claude/settings.json': { enabledPlugins: { 'a@shop': false } } },
  });
  const managedFolder = scratchFolder();
  const policy = { allowManagedHooksOnly: true, enabledPlugins: { 'a@shop': true } };
  writeFiles(managedFolder, { 'managed-settings.json': JSON.stringify(policy) });
  const { hooks } = discover({ cwd: root, home, managedFolder, user: true });
  expect(hooks.filter(({ wiring }) => !wiring.inactive).map(({ wiring }) => wiring.handler.command)).toEqual([
    'echo a',
  ]);
});

test('a record that cannot be read, or a plugin that is gone, is named', () => {
  const problemsWith = (text) => {
    const files = { ...fromGit({ a: [{}] }), '@HOME@/.claude/plugins/installed_plugins.json': text };
    const { root, home } = layOut({ files });
    return discover({ cwd: root, home, user: true }).problems;
  };
  expect(problemsWith('{')).toEqual([
    { file: '~/.claude/plugins/installed_plugins.json', cause: 'it is not valid JSON' },
  ]);
  expect(problemsWith({ plugins: { 'a@shop': [null, { installPath: '@HOME@/gone' }] } })).toEqual([
    { file: '~/gone', cause: 'the plugin a@shop is enabled, but its folder is gone' },
  ]);
});

test("a marketplace's author is told of hooks that the client will not start", async () => {
  const hooks = on('Stop', { command: 'bare-tool' }, '${user_config.level}', {
    command: "'${CLAUDE_PLUGIN_ROOT}/bin/bare-tool'",
  });
  const { root, env } = layOut({
    files: {
      ...catalogue('.', [
        { name: 'a', strict: false, hooks },
        { name: 'b', strict: false, hooks: on('Stop', 'b') },
      ]),
      'a/bin/bare-tool': '#!/bin/sh\n',
      ...plugin('b', 'b'),
    },
  });
  const errors = (await jsonReport(root, [], { env })).findings.filter(({ severity }) => severity === 'error');
  expect(errors.map(({ sourceLine, message }) => `${sourceLine.trim()} ${message}`)).toEqual([
    expect.stringMatching(/^"command": "bare-tool".*not on the PATH of its hooks/),
    expect.stringMatching(/^"command": "echo .*refuses \$\{user_config.level\}/),
    expect.stringMatching(/^"command": "'.*single quotes/),
    expect.stringMatching(/^"hooks": .*"strict": false/),
  ]);
  expect(new Set(errors.map(({ file }) => file))).toEqual(new Set([join('.claude-plugin', 'marketplace.json')]));
});
