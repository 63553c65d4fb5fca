import { expect, test } from 'vitest';
import { wokenLab } from '../../../src/engine/lab/woken-lab.ts';
import { findScope } from '../../../src/engine/scope/scope.ts';
import { withSession } from '../../../src/engine/session.ts';
import { makeProject } from '../../helpers/project.ts';

function trialsOf(script, selftest) {
  return trialsIn(makeProject({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script }), selftest);
}

function trialsIn(cwd, selftest) {
  const options = { cwd, seed: 1 };
  const scope = findScope(options, []);
  return withSession(scope, options, async (session) => (await wokenLab(session, scope.chosen[0], selftest)).results);
}

const refusalsIn = (results) => results.filter(({ verdict }) => ['block', 'feedback'].includes(verdict.effect));
const commandsIn = (results) => results.map(({ payload }) => payload.tool_input.command);

test.for([
  ['its own words', 'grep -q "zonk melt"', undefined],
  ['a file that it names', '[ -f zonk.lock ] && grep -q "zonk melt"', { files: { 'zonk.lock': expect.any(String) } }],
  ['a state that it does not name', '[ "${PWD##*/}" = "$(echo crs | rev)" ]', { cwd: 'src' }],
])('wakes a guard that goes by %s', async ([, condition, scene]) => {
  const [refusal] = refusalsIn(await trialsOf(`#!/bin/sh\n${condition} && exit 2\nexit 0\n`));
  expect(refusal.input.scene).toEqual(scene);
});

test('spends few inputs on a hook that decides nothing, and a bounded number on a silent guard', async () => {
  expect((await trialsOf('#!/bin/sh\ngrep "git push" >>log\nexit 0\n')).length).toBeLessThanOrEqual(20);
  const silent = await trialsOf('#!/bin/sh\n[ "$(cksum)" = 1 ] && exit 2\nexit 0\n');
  expect(silent.length).toBeGreaterThan(80);
  expect(silent.length).toBeLessThanOrEqual(140);
});

test('reaches a branch that only tries to refuse', async () => {
  const results = await trialsOf('#!/bin/sh\ngrep -q "zonk melt" || exit 0\necho "Ask first." >&2; exit 1\n');
  expect(commandsIn(results.filter(({ execution }) => execution.exitCode === 1))).toContain('zonk melt');
});

test("sends a self-test's inputs, but none that the client would reject", async () => {
  const calls = [{ command: 'zonk' }, { command: 'blip' }, { command: 5 }, { command: 'odd', file_path: 'a' }];
  const inputs = calls.map((tool_input) => ({ event: 'PreToolUse', fields: { tool_name: 'Bash', tool_input } }));
  const script = '#!/bin/sh\nrev | grep -q knoz && exit 2\nexit 0\n';
  const results = await trialsOf(script, { inputs });
  expect(commandsIn(refusalsIn(results))).toContain('zonk');
  expect(commandsIn(results)).toContain('blip');
  expect(commandsIn(results).filter((command) => command === 5 || command === 'odd')).toEqual([]);
});

test('keeps no record of a crash on a file that it made up', async () => {
  const script = `#!/bin/sh\nif [ -f policy.json ]; then jq '.stages[]' policy.json || exit 2; fi\n`;
  expect((await trialsOf(script)).filter(({ execution }) => execution.exitCode !== 0)).toEqual([]);
});

test("is not held up by a hook's pattern that never ends", async () => {
  const script = `#!/bin/sh\nPATTERN='^(\\S+\\s*)+!!$'\ngrep -q "zonk melt" && exit 2\nexit 0\n`;
  expect(refusalsIn(await trialsOf(script))).not.toEqual([]);
});

test('wakes a guard in the state that its partner on another event leaves', async () => {
  const note = '#!/bin/sh\nnote="/tmp/zonk-edits-$(jq -r .session_id)"\n';
  const run = (name) => [{ hooks: [{ type: 'command', command: `"$CLAUDE_PROJECT_DIR"/${name}` }] }];
  const files = {
    guard: `${note}grep -qs edited "$note" && exit 2\nexit 0\n`,
    track: `${note}echo edited >"$note"\n`,
    '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse: run('guard'), PostToolUse: run('track') } }),
  };
  const [refusal] = refusalsIn(await trialsIn(makeProject({ files })));
  expect(Object.values(refusal.input.scene.files)).toEqual(['edited\n']);
});
