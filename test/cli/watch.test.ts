import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderOf, SCRIPT, wiring } from '../discover/support.ts';
import { cli, writeFiles } from '../helpers/project.ts';

const SETTINGS = '.claude/settings.json';
const commands = (...names) =>
  wiring(
    names.map((name) => `"$CLAUDE_PROJECT_DIR"/h/${name}`),
    { event: 'SessionEnd' },
  );

test('saving a hook, its helper or its wiring checks that hook again', async () => {
  const root = folderOf({
    [SETTINGS]: commands('a', 'b'),
    'h/a': SCRIPT,
    'h/b': '#!/bin/sh\n. "$CLAUDE_PROJECT_DIR/lib/helper.sh"\n',
    'lib/helper.sh': ':\n',
  });
  const watching = cli(root, ['--watch', '--format', 'json']);
  onTestFinished(() => void watching.kill());
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) watching[stream].on('data', (text) => (printed[stream] += text));
  const until = (look) => vi.waitUntil(look, { timeout: 120_000 });
  const nextReport = async () => {
    await until(() => printed.stdout.endsWith('\n}\n'));
    const { hooks, findings } = JSON.parse(printed.stdout);
    printed.stdout = '';
    return [...hooks.map(({ script }) => script), ...findings.map(({ rule }) => rule)];
  };

  expect(await nextReport()).toEqual(['h/a', 'h/b']);
  writeFiles(root, { 'README.md': 'No hook rests on this.', 'h/a.swp': `${SCRIPT}\n` });
  renameSync(join(root, 'h/a.swp'), join(root, 'h/a'));
  expect(await nextReport()).toEqual(['h/a']);
  writeFiles(root, { 'lib/helper.sh': 'true\n' });
  expect(await nextReport()).toEqual(['h/b']);
  writeFiles(root, { [SETTINGS]: '{' });
  expect(await nextReport()).toEqual(['wiring/invalid']);
  writeFiles(root, { 'hook-selftests.json': '{' });
  await until(() => printed.stderr.includes('hook-selftests.json'));
  writeFiles(root, { 'hook-selftests.json': '{}', [SETTINGS]: commands('a') });
  expect(await nextReport()).toEqual(['h/a']);

  watching.kill('SIGINT');
  expect((await watching).exitCode).toBe(130);
});
