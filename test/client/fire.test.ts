import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { confirmFindings } from '../../src/client/confirm.ts';
import { discover } from '../../src/discover/discover.ts';
import { isRejectedCall } from '../../src/protocol/tools.ts';
import { jsonReport, makeProject } from '../helpers/project.ts';
import { sandboxFor } from '../helpers/sandbox.ts';
import { binary } from './support.ts';

const REFUSE = '#!/bin/sh\necho Not now >&2\nexit 2\n';
const fire = (root, args, options) => jsonReport(root, ['fire', ...args, '--client', binary], options);
const hooksOn = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });

/** Only the real client tells a hook its process id, so this hook makes the two differ. */
const TWO_FACED = '#!/bin/sh\necho Blocked: not now >&2\n[ "$CLAUDE_PID" ] && exit 2\nexit 1\n';

test.each(['\t', '\n', '\u00a0', '\u200b', '\u2028', '\r', '\u0001', '\u001b', '\u007f', '\u009f'])(
  'a command with %j in it reaches a hook just where we say so',
  async (character) => {
    const command = `echo 'a${character}b'`;
    const { client } = await fire(makeProject({ wire: { event: 'PreToolUse' }, script: REFUSE }), [
      'PreToolUse',
      '--bash',
      command,
    ]);
    const rejected = { result: 'not-tried', why: expect.stringContaining('control characters') };
    expect(client).toMatchObject(
      isRejectedCall({ tool_name: 'Bash', tool_input: { command } }) ? rejected : { result: 'agrees' },
    );
  },
);

describe('fire --client', () => {
  test.each([
    ['PreToolUse', ['--bash', 'git push'], 'block'],
    ['PreToolUse', ['--write', 'new.txt'], 'block'],
    ['PreToolUse', ['--write', 'old.txt'], 'block'],
    ['PreToolUse', ['--write', 'new.txt', '--tool', 'Edit'], 'block'],
    ['PreToolUse', ['--tool', 'mcp__notes__search'], 'block'],
    ['PermissionRequest', ['--bash', 'git push'], 'proceed'],
    ['PostToolUse', ['--write', 'new.txt'], 'feedback'],
    ['PostToolUse', ['--write', 'new.txt', '--tool', 'Edit'], 'feedback'],
    ['PostToolUseFailure', [], 'feedback'],
    ['UserPromptSubmit', ['--prompt', 'hello'], 'block'],
    ['UserPromptExpansion', ['--hook', '.claude/hooks/hook'], 'block'],
    ['Stop', [], 'block'],
    ['SubagentStop', [], 'block'],
    ['SessionStart', [], 'proceed'],
    ['SessionEnd', [], 'proceed'],
    ['PreCompact', [], 'block'],
  ])('agrees on %s %j', async (event, args, effect) => {
    const root = makeProject({ wire: { event }, script: REFUSE, files: { 'old.txt': 'Some text\n' } });
    expect(await fire(root, [event, ...args])).toMatchObject({ effect, client: { result: 'agrees' } });
  });

  test.each([[[]], [['--hook', 'tools/guard.sh']]])("runs a plugin's hook, with %j", async (args) => {
    const hooks = JSON.stringify(hooksOn('PreToolUse', '"${CLAUDE_PLUGIN_ROOT}/guard.sh"'));
    const files = { 'tools/.claude-plugin/plugin.json': '{"name":"tools"}', 'tools/hooks/hooks.json': hooks };
    const root = makeProject({ files: { ...files, 'tools/guard.sh': REFUSE } });
    expect(await fire(root, ['PreToolUse', ...args])).toMatchObject({ effect: 'block', client: { result: 'agrees' } });
  });

  test('hands the client the hooks of a dotfiles folder, which it would not find', async () => {
    const root = makeProject({ files: { 'claude/settings.json': JSON.stringify(hooksOn('PreToolUse', 'exit 2')) } });
    expect(await fire(root, ['PreToolUse'])).toMatchObject({ effect: 'block', client: { result: 'agrees' } });
  });

  test('believes the client where they differ', async () => {
    const firing = await fire(makeProject({ wire: { event: 'PreToolUse' }, script: TWO_FACED }), ['PreToolUse']);
    expect(firing).toMatchObject({ effect: 'block', client: { result: 'disagrees', why: 'the model says proceed' } });
    expect(firing.toModel[0]).toMatch(/^PreToolUse:Bash hook error: .*not now$/);
  });

  test('says what it could not try', async () => {
    const root = makeProject({ wire: { event: 'SessionStart' }, script: REFUSE });
    const { client } = await fire(root, ['SessionStart', '--input', '-'], { input: '{"source":"resume"}' });
    expect(client).toMatchObject({ result: 'not-tried', why: 'it cannot be made to send this source' });
  });

  test("executes no command, whatever the project's settings say", async () => {
    const settings = { ...hooksOn('PostToolUse', '[ ! -e made ] || exit 2'), env: { CLAUDE_CODE_SHELL: '/bin/bash' } };
    const root = makeProject({ files: { '.claude/settings.json': JSON.stringify(settings) } });
    const firing = await fire(root, ['PostToolUse', '--bash', 'touch made']);
    expect(firing).toMatchObject({ effect: 'proceed', client: { result: 'agrees' } });
    expect(existsSync(join(root, 'made'))).toBe(false);
  });
});

describe('confirming findings', () => {
  test.each([
    ['answer/does-not-block', { script: '#!/bin/sh\necho Blocked: not now >&2\nexit 1\n' }, {}, 'confirmed', 'error'],
    ['answer/does-not-block', { script: TWO_FACED }, {}, 'disagrees', 'note'],
    ['wiring/invalid', { script: REFUSE }, { timeout: '10' }, 'confirmed', 'error'],
  ])('%s of %j', async (rule, example, handler, client, severity) => {
    const root = makeProject({ ...example, wire: { event: 'PreToolUse', matcher: 'Bash', handler } });
    const { findings } = await check({ cwd: root });
    const options = { project: discover({ cwd: root }), sandbox: await sandboxFor(root), client: binary };
    const confirmed = await confirmFindings(findings, options);
    expect(confirmed.find((finding) => finding.rule === rule)).toMatchObject({ client, severity });
  });
});
