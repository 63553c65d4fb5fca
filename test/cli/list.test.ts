import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderOf, MARKED, wiring } from '../discover/support.ts';
import { cli, jsonReport } from '../helpers/project.ts';

const FILES = {
  '.claude/settings.json': wiring(['./guard.sh', 'touch ran \u001b[2J', './gone.sh'], { matcher: 'Bash' }),
  '.claude/settings.local.json': '{ "hooks": {}, }',
  'guard.sh': MARKED,
  'helper.sh': MARKED,
  'vendor/theirs.sh': MARKED,
  'hook-selftests.json': '{ "ignore": ["vendor"] }',
};

test('list shows each hook under its wiring file, and runs nothing', async () => {
  const root = folderOf(FILES);
  const { stdout, exitCode } = await cli(root, ['list']);
  expect(stdout.split('\n').map((line) => line.trim().replace(/ {2,}/g, ' | '))).toEqual([
    '.claude/settings.json',
    'line 9 | PreToolUse:guard.sh | self-test | Bash',
    'line 13 | PreToolUse:.claude/settings.json | Bash | touch ran \\u001b[2J',
    'line 17 | PreToolUse:gone.sh | Bash | ./gone.sh; script missing',
    '',
    '.claude/settings.local.json | ignored by the client: JSON allows no trailing comma',
    '',
    'Not wired',
    'helper.sh | self-test',
    '',
    'Your own hooks and installed plugins were left out. Add --user for those.',
    '4 hooks, 2 scripts with a self-test.',
  ]);
  expect([exitCode, existsSync(join(root, 'ran'))]).toEqual([0, false]);
});

test("its JSON has a report's fields", async () => {
  expect(await jsonReport(folderOf(FILES), ['list', 'guard.sh'])).toMatchObject({
    version: 1,
    hooks: [{ id: 'PreToolUse:guard.sh', event: 'PreToolUse', script: 'guard.sh', selftest: 'not-run', runs: 0 }],
    findings: [],
  });
});

test('with nothing to list it exits 2, and names what it left out', async () => {
  const { exitCode, stderr } = await cli(folderOf({ 'templates/a/.claude/settings.json': wiring('date') }), ['list']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('templates/a looks like')]);
});
