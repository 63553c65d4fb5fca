import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, git, jsonReport, makeProject, scratchFolder, writeFiles } from '../helpers/project.ts';

const HOOK = '.claude/hooks/hook';
// An event with few inputs keeps the search short.
const wire = { event: 'PreCompact' };

test('a dry run prints the patch that --fix applies, beside edits that are not committed', async () => {
  const root = makeProject({ wire: { event: 'Stop' }, script: '#!/bin/sh\n' }, { name: 'my café' });
  const broken = '#!/bin/sh\necho "BLOCKED: write the notes first"\nexit 1\n';
  writeFiles(root, { [HOOK]: broken });
  const { mending, findings } = await jsonReport(root, ['--fix', '--dry-run']);
  expect(readFileSync(join(root, HOOK), 'utf8')).toBe(broken);
  expect(findings.find(({ mend }) => mend).mend.edits).toMatchObject([{ line: 3, column: 6, endColumn: 7, text: '2' }]);
  // A working exit 2 would lose its reason, and hold the agent for ever.
  expect(mending.mended.map(({ rule }) => rule).sort()).toEqual([
    'answer/does-not-block',
    'answer/no-reason',
    'loop/unbounded',
  ]);
  expect(mending.mended[0].nowRefuses).toBeDefined();

  writeFiles(root, { patch: mending.diff });
  git(root, 'apply', 'patch');
  expect(readFileSync(join(root, HOOK), 'utf8')).toMatch(/stop_hook_active.*\necho "BLOCKED.*" >&2\nexit 2\n$/);
});

test('--fix writes outside git too, and has nothing to do the second time', async () => {
  const root = makeProject({ wire: { ...wire, handler: { command: 'true', timeout: 5000 } } }, { withGit: false });
  const settings = join(root, '.claude/settings.json');
  const before = readFileSync(settings, 'utf8');
  const first = await cli(root, ['--fix']);
  expect(first.stdout).toMatch(/^\+ +"timeout": 5$.*^Mended 1 finding:/ms);
  expect(readFileSync(settings, 'utf8')).toBe(before.replace('5000', '5'));
  expect((await cli(root, ['--fix'])).stdout).toContain('Nothing was mended.');
});

test('a mend that would revive an approval is left', async () => {
  const answer = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}';
  const root = makeProject({
    wire: { event: 'PreToolUse', matcher: 'websearch' },
    script: `#!/bin/sh\necho '${answer}'\n`,
  });
  const { mending } = await jsonReport(root, ['--fix']);
  expect(mending).toMatchObject({ isWritten: false, declined: [{ reason: expect.stringContaining('approv') }] });
  expect(git(root, 'status', '--porcelain')).toBe('');
});

test('a mend after which the self-test fails is left', async () => {
  const root = makeProject({ wire, script: '#!/bin/sh\n[ -z "$CLAUDE_HOOK_SELFTEST" ] || exit 1\n' });
  const { mending } = await jsonReport(root, ['--fix']);
  expect(mending.declined).toMatchObject([
    { rule: 'selftest/undeclared', reason: expect.stringContaining('selftest/failed') },
  ]);
  expect(git(root, 'status', '--porcelain')).toBe('');
});

test('a mend that would take a hook from its entry in the settings is left', async () => {
  const handlers = ['ls "$CLAUDE_FILE_PATH"', 'true'].map((command) => ({ type: 'command', command }));
  const hooks = { PostToolUse: [{ matcher: 'NotebookEdit', hooks: handlers }] };
  const root = makeProject({ files: { '.claude/settings.json': JSON.stringify({ hooks }) } });
  const [{ id }] = (await jsonReport(root, ['list'])).hooks;
  writeFiles(root, { 'hook-selftests.json': JSON.stringify({ hooks: { [id]: {} } }) });
  const { mending } = await jsonReport(root, ['--fix']);
  expect(mending).toMatchObject({ isWritten: false, declined: [{ reason: expect.stringContaining(id) }] });
});

test('a check that fails after a tool is passed on to the model', async () => {
  const root = makeProject({
    wire: { event: 'PostToolUse', matcher: 'NotebookEdit', handler: { command: 'just check' } },
  });
  const { mending } = await jsonReport(root, ['--fix', '--dry-run']);
  expect(mending.diff).toContain('"just check >&2 || exit 2"');
});

test('the text report and SARIF show the mend', async () => {
  const root = makeProject({
    wire: { ...wire, handler: { type: 'prompt', command: undefined, prompt: 'x', timeout: 5000 } },
  });
  expect((await cli(root)).stdout).toMatch(/--fix +Give the timeout in seconds\..*--fix can mend 1 of these/s);
  const { runs } = JSON.parse((await cli(root, ['--format', 'sarif'])).stdout);
  const [change] = runs[0].results.flatMap(({ fixes = [] }) => fixes)[0].artifactChanges;
  expect(change.artifactLocation.uri).toBe('.claude/settings.json');
  expect(change.replacements).toMatchObject([{ insertedContent: { text: '5' } }]);
});

test('an installed plugin is never edited', async () => {
  const HOME = scratchFolder();
  const root = join(HOME, '.claude/plugins/cache/shop/tidy/1.0.0');
  const hooks = { Stop: [{ hooks: [{ type: 'prompt', prompt: 'x', timeout: 5000 }] }] };
  writeFiles(root, { '.claude-plugin/plugin.json': '{"name":"tidy"}', 'hooks/hooks.json': JSON.stringify({ hooks }) });
  const { mtimeMs } = statSync(join(root, 'hooks/hooks.json'));
  const { findings } = await jsonReport(root, ['--fix'], { env: { HOME } });
  expect(findings.map(({ rule }) => rule)).toContain('wiring/timeout-unit');
  expect(statSync(join(root, 'hooks/hooks.json')).mtimeMs).toBe(mtimeMs);
});
