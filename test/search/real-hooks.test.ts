import { expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { cli, makeProject } from '../helpers/project.ts';
import { GUARDS } from './guards.ts';

test.for(Object.entries(GUARDS))('reaches a refusal behind %s', async ([, guard]) => {
  const { event = 'PreToolUse', matcher = event.includes('Tool') ? 'Bash' : undefined, handler, script, files } = guard;
  const cwd = makeProject({ wire: { event, matcher, handler }, script, files });
  const { hooks } = await check({ cwd, rules: [] });
  expect(hooks[0].refusals).toBeGreaterThan(0);
});

test('a refusal that only a rejected promise leads to is no decision to reach', async () => {
  const script = '#!/usr/bin/env node\nPromise.resolve().catch(() => {\n  process.exit(2);\n});\n';
  const { hooks } = await check({ cwd: makeProject({ wire: { event: 'Stop' }, script }), rules: [] });
  expect(hooks[0].coverage.decisions).toEqual({ reached: 0, total: 0 });
});

test('a hook that only installs a program is tried without it', async () => {
  const script = '#!/bin/bash\ncommand -v gh >/dev/null && exit 0\necho "Installing gh."\n';
  const { hooks } = await check({ cwd: makeProject({ wire: { event: 'SessionStart' }, script }), rules: [] });
  expect(hooks[0].coverage.lines).toEqual({ reached: 2, total: 2 });
});

test("an answer that only a stub's made-up output breaks is no error", async () => {
  const script = `#!/bin/bash\ncat >/dev/null\ncurl -s localhost:9/log\necho '{"decision":"block","reason":"No."}'\n`;
  const { findings } = await check({ cwd: makeProject({ wire: { event: 'UserPromptSubmit' }, script }) });
  expect(findings.filter(({ rule }) => rule === 'answer/malformed')).toMatchObject([{ severity: 'warning' }]);
});

test('a hook that the settings switch off is tried switched on too', async () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: '[ "$ZONK_QUIET" = 1 ] || exit 2' }] }] };
  const cwd = makeProject({ files: { '.claude/settings.json': JSON.stringify({ env: { ZONK_QUIET: '1' }, hooks }) } });
  expect((await check({ cwd, rules: [] })).hooks[0].refusals).toBeGreaterThan(0);
});

test('the report names a hook that no input made act', async () => {
  const script = '#!/bin/bash\n[ "$(echo $$ | rev)" = zonk ] || exit 0\ntouch /tmp/zonked\n';
  const { stdout } = await cli(makeProject({ wire: { event: 'SessionEnd' }, script }));
  expect(stdout).toContain('Not reached (no input made it act): SessionEnd:.claude/hooks/hook');
});

test('an answer that only a rare character breaks is a note', async () => {
  const script = `#!/usr/bin/env node\nconsole.log(/\\u2028/.test(require('node:fs').readFileSync(0, 'utf8')) ? '{}{}' : '{}');\n`;
  const { findings } = await check({ cwd: makeProject({ wire: { event: 'UserPromptSubmit' }, script }) });
  expect(findings.filter(({ rule }) => rule === 'answer/malformed')).toMatchObject([{ severity: 'note' }]);
});

test('no path is sent with the two dots that the client resolves', async () => {
  const script = '#!/bin/bash\n[[ $(jq -r .tool_input.file_path) == */../* ]] && exit 2\nexit 0\n';
  const cwd = makeProject({ wire: { event: 'PreToolUse', matcher: 'Write' }, script });
  expect((await check({ cwd, rules: [] })).hooks[0]).toMatchObject({ status: 'checked', refusals: 0 });
});

test('a sleep that the hook waits for is waited for once, and one in the background always', async () => {
  const stubbed = async (line) => {
    const script = `#!/bin/bash\ngrep -q zonk || exit 0\n${line}\nexit 2\n`;
    const scenes = [];
    const cwd = makeProject({ wire: { event: 'UserPromptSubmit' }, script });
    await check({ cwd, rules: [], onRun: (_, { input }) => scenes.push(input.scene?.programs?.sleep) });
    return scenes.at(-1);
  };
  expect(await stubbed('sleep 1')).toMatchObject({ exit: 0, when: '1' });
  expect(await stubbed('sleep 30 >/dev/null 2>&1 &')).toBeUndefined();
});

test('a time that the hook compares brings no end of new inputs', async () => {
  const script = `#!/usr/bin/env python3
import json, sys, time
if json.load(sys.stdin)["prompt"] == str(time.time_ns()):
    sys.exit(2)
`;
  const { hooks } = await check({ cwd: makeProject({ wire: { event: 'UserPromptSubmit' }, script }), rules: [] });
  expect(hooks[0].runs).toBeLessThan(150);
});
