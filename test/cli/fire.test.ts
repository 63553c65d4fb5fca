import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hookServer } from '../helpers/hook-server.ts';
import { cli, jsonReport, makeProject } from '../helpers/project.ts';

const BLOCK = `echo '{"decision":"block","reason":"Not now."}'`;
const run = (command, more = {}) => ({ type: 'command', command, ...more });
const wired = (hooks, files = {}) =>
  makeProject({ files: { '.claude/settings.json': JSON.stringify({ hooks }, null, 2), ...files } });
const on = (event, ...handlers) => wired({ [event]: [{ hooks: handlers }] });
const fire = (root, args, options) => jsonReport(root, ['fire', ...args], options);

describe('the wiring', () => {
  test('says of each handler whether it fired, or why not', async () => {
    const root = wired({
      PreToolUse: [
        { matcher: 'Bash', hooks: [run('echo No pushing >&2; exit 2'), run('true', { if: 'Bash(rm *)' })] },
        { matcher: 'bash', hooks: [run('exit 0')] },
        { hooks: [{ type: 'prompt', prompt: 'Is it safe?' }, run(':'), run('echo No pushing >&2; exit 2')] },
      ],
      preToolUse: [{ hooks: [run('false')] }],
      Stop: [{ hooks: [run('exit 2')] }],
    });
    const firing = await fire(root, ['PreToolUse', '--bash', 'git push']);
    expect(firing).toMatchObject({ version: 1, effect: 'block', prevents: true, reason: 'No pushing' });
    expect(firing.toModel).toEqual(['PreToolUse:Bash hook error: [echo No pushing >&2; exit 2]: No pushing']);
    expect(firing.handlers.map(({ fired, why }) => [fired, why])).toEqual([
      [false, expect.stringMatching(/same command, which runs once/)],
      [false, expect.stringMatching(/"Bash\(rm \*\)" does not match this command/)],
      [false, expect.stringMatching(/case matters/)],
      [false, expect.stringMatching(/needs a model/)],
      [true, undefined],
      [true, undefined],
      [false, expect.stringMatching(/"preToolUse" is not an event/)],
    ]);
  });

  test('names the line that voids a file', async () => {
    const root = on('PreToolUse', run('exit 2'), run('true', { timeout: '10' }));
    const { stdout, exitCode } = await cli(root, ['fire', 'PreToolUse']);
    expect(stdout).toContain(
      '.claude/settings.json:13: timeout must be a number, not "10", so the client ignores the whole file.',
    );
    expect(stdout).toMatch(/^Client +proceed/m);
    expect(exitCode).toBe(0);
  });

  test.each([['src/a.ts'], ['./docs/../src/a.ts'], [undefined]])('takes %s for a file of the project', async (path) => {
    const root = on('PreToolUse', run('exit 2', { if: 'Write(src/**)' }));
    const { effect, payload } = await fire(root, ['PreToolUse', '--write', path ?? join(root, 'src/a.ts')]);
    expect([effect, payload.tool_input.file_path]).toEqual(['block', '@PROJECT@/src/a.ts']);
  });

  test('without an input, picks a tool that a hook is wired to', async () => {
    const root = wired({ PostToolUse: [{ matcher: 'Edit', hooks: [run(BLOCK)] }] });
    expect(await fire(root, ['PostToolUse'])).toMatchObject({ effect: 'feedback', payload: { tool_name: 'Edit' } });
  });

  test("fires a skill's hook, and a script that nothing wires, only when it is named", async () => {
    const skill =
      '---\nname: strict\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: exit 2\n---\n';
    const root = wired({}, { '.claude/skills/strict/SKILL.md': skill, 'tools/loose.sh': `#!/bin/sh\n${BLOCK}\n` });
    expect((await fire(root, ['Stop'])).handlers).toMatchObject([
      { fired: false, why: expect.stringMatching(/skill is in use/) },
    ]);
    expect((await fire(root, ['Stop', '.claude/skills/strict'])).effect).toBe('block');
    expect((await fire(root, ['Stop', 'tools/loose.sh'])).reason).toBe('Not now.');
    expect((await fire(root, ['Stop', '--hook', 'tools/loose.sh'])).reason).toBe('Not now.');
  });
});

describe('the explanation', () => {
  test.each([
    ['PreToolUse', 'echo Blocked >&2; exit 1', 'proceed', /Exit 1 is a hook error, not a refusal.*To refuse, /s],
    ['PreToolUse', `echo checking; ${BLOCK}`, 'proceed', /text before the JSON/],
    ['PreToolUse', `echo '{"permissionDecision":"deny"}'`, 'proceed', /ignores a top-level "permissionDecision"/],
    ['PreToolUse', `echo '{"decision":"deny"}'`, 'proceed', /decision must be "approve" or "block", not "deny"/],
    ['PreToolUse', `echo '{"continue":false}'`, 'halt', /only after the tool has run/],
    ['PreToolUse', 'echo Wrong stream; exit 2', 'block', /reason is taken from stderr/],
    ['PreToolUse', '.claude/hook.sh || true', 'proceed', /rest of the command string loses the refusal/],
    ['PreToolUse', 'sh .claude/gone.sh || exit 2', 'block', /cannot start: .*gone.sh does not exist/],
    ['PermissionRequest', 'exit 2', 'proceed', /ignores exit 2/],
    ['PostToolUse', 'echo Formatted', 'proceed', /plain stdout does not reach the model/],
  ])('%s: %s', async (event, command, effect, note) => {
    const root = wired({ [event]: [{ hooks: [run(command)] }] }, { '.claude/hook.sh': '#!/bin/sh\nexit 2\n' });
    const firing = await fire(root, [event]);
    expect(firing.effect).toBe(effect);
    expect(firing.handlers[0].notes.join('\n')).toMatch(note);
  });

  test('a hook that cannot be run here has not refused', async () => {
    const { stdout } = await cli(on('PreToolUse', run('no-such-linter || exit 2')), ['fire', 'PreToolUse']);
    expect(stdout).toMatch(/^not run .*this machine lacks no-such-linter.*proceed.*1 handler could not be run/ms);
  });

  test("a hook's output cannot drive the terminal", async () => {
    const { stdout } = await cli(on('UserPromptSubmit', run("printf '\\033[2Jhello'")), ['fire', 'UserPromptSubmit']);
    expect(stdout).toContain('UserPromptSubmit hook success: \\u001b[2Jhello');
    expect(stdout).not.toContain('\u001b');
  });
});

describe('the input', () => {
  test('lays fields from stdin over a whole payload, in a scene', async () => {
    const root = on('UserPromptSubmit', run('cat mode ~/note; grep -o \'"prompt":"[a-z]*"\''));
    const scene = JSON.stringify({ files: { mode: 'strict ', '~/note': 'mine ' } });
    const args = ['UserPromptSubmit', '--input', '-', '--scene', scene];
    const { toModel, payload } = await fire(root, args, { input: '\ufeff{"prompt": "hello"}\r\n' });
    expect(toModel).toEqual(['UserPromptSubmit hook success: strict mine "prompt":"hello"']);
    expect(payload).toHaveProperty('session_id');
  });

  test('plays rounds with state kept, until the hook lets go', async () => {
    const root = on('Stop', run('echo x >> count; [ $(wc -l < count) -gt 3 ] || exit 2'), run('true'));
    const { rounds, payload } = await fire(root, ['Stop', '--rounds', '10']);
    expect(rounds.map(({ effect }) => effect)).toEqual(['block', 'block', 'block', 'proceed']);
    expect(payload.stop_hook_active).toBe(true);
  });

  test('contacts an http hook only with --http', async () => {
    const { url, received } = await hookServer((response) => response.end('{"decision":"block"}'));
    const root = on('PreToolUse', { type: 'http', url });
    expect(await fire(root, ['PreToolUse'])).toMatchObject({ effect: 'proceed', handlers: [{ notRun: true }] });
    expect(received).toEqual([]);
    expect((await fire(root, ['PreToolUse', '--http'])).effect).toBe('block');
  });

  test.each([
    [[], /needs an event/],
    [['PreTooluse'], /Did you mean "PreToolUse"/],
    [['Stop', '--bash', 'ls'], /Stop is not about a tool call/],
    [['Stop', '--prompt', 'hi'], /carries no prompt/],
    [['Stop', '--input', 'none.json'], /none.json does not exist/],
    [['Stop', '--input', 'list.json'], /list.json:1:1: Expected object/],
    [['Stop', '--input', 'other.json'], /a payload of SessionStart, not of Stop/],
    [['Stop', '--scene', '{"dirt":true}'], /Did you mean "dirty"/],
    [['Stop', '--scene', '{"files":{"../x":""}}'], /must not climb/],
    [['Stop', '--hook', 'nope'], /No hook has the id nope/],
    [['Stop', '--client', 'list.json'], /list.json is not a program/],
    [['Stop', '--client', 'other.sh'], /does not answer as Claude Code does|needs Linux with user namespaces/],
  ])('refuses %j', async (args, message) => {
    const files = { 'list.json': '[]', 'other.json': '{"hook_event_name":"SessionStart"}', 'other.sh': '#!/bin/sh\n' };
    const { stderr, exitCode } = await cli(wired({ Stop: [{ hooks: [run('true')] }] }, files), ['fire', ...args]);
    expect([stderr, exitCode]).toEqual([expect.stringMatching(message), 2]);
  });
});

describe('--trace', () => {
  const script = `#!/bin/bash
input=$(cat)
branch=$(jq -r '.branch // empty' <<<"$input")
command=$(jq -r .tool_input.command <<<"$input")
no-such-linter 2>/dev/null
if [[ $command =~ ^terraform ]]; then
  echo 'Not from here.' >&2
  exit 2
fi
echo 'All is well.'
`;

  test('shows the lines that ran, with tests, empty fields and missing programs', async () => {
    const root = makeProject({ wire: { event: 'PreToolUse' }, script });
    const { stdout } = await cli(root, ['fire', 'PreToolUse', '--bash', 'terraform apply', '--trace']);
    expect(stdout).toMatch(/ 3 \| branch=.*\n +the payload's branch is empty\n/);
    expect(stdout).toMatch(/ 5 \| no-such-linter.*\n +no-such-linter is not found\n/);
    expect(stdout).toMatch(/ 6 \| if .*\n +"terraform apply" matches \^terraform\n/);
    expect(stdout).toMatch(/ 8 \| +exit 2\n/);
    expect(stdout).not.toContain('All is well');
  });
});

describe('earlier steps', () => {
  const marks = run('touch "$CLAUDE_PROJECT_DIR/tested"');
  const asks = run('[ -e "$CLAUDE_PROJECT_DIR/tested" ] || { echo Test first. >&2; exit 2; }');

  test('leave their state to the event', async () => {
    const root = wired({ PostToolUse: [{ matcher: 'Bash', hooks: [marks] }], Stop: [{ hooks: [asks] }] });
    const effectAfter = async (tool_name) => {
      const before = [{ event: 'PostToolUse', fields: { tool_name } }];
      return (await fire(root, ['Stop', '--scene', JSON.stringify({ before })])).effect;
    };
    expect([await effectAfter('Bash'), await effectAfter('Read')]).toEqual(['proceed', 'block']);
  });
});
