import { describe, expect, test } from 'vitest';
import { cueFor } from '../../src/client/cues.ts';
import { observe } from '../../src/client/observe.ts';
import { MOCK } from '../../src/client/types.ts';
import { stage } from '../../src/inputs/payload/stage.ts';
import { factsOf } from '../../src/protocol/events.ts';
import { bash, useClient } from './support.ts';

const play = useClient();
const NO = '{"ok":false,"reason":"Not now"}';

async function playOn(event, handlers, more = {}) {
  const fields = factsOf(event).hasTool ? { tool_input: { command: 'touch a.txt' } } : {};
  const { steps, ...cue } = cueFor(stage({ event, fields }).payload).play;
  const settings = { hooks: { [event]: [{ hooks: handlers }] } };
  const { takes } = await play({ ...cue, steps: steps.map((step) => ({ ...step, aside: NO })), settings, ...more });
  const take = takes.at(-1);
  const { terminal_reason: ending } = take.messages.find(({ type }) => type === 'result');
  return { ...observe(event, take), ending, asides: take.requests.filter(({ isTurn }) => !isTurn).length };
}

describe('a prompt hook that says no', () => {
  test.each([
    ['PreToolUse', {}, { effect: 'block', ending: 'hook_stopped' }],
    ['PreToolUse', { continueOnBlock: true }, { effect: 'block', ending: 'completed' }],
    ['PostToolUse', {}, { ending: 'hook_stopped', toModel: [] }],
    ['PostToolUse', { continueOnBlock: true }, { effect: 'feedback', ending: 'completed' }],
    ['PermissionRequest', {}, { effect: 'proceed', asides: 1 }],
    ['UserPromptSubmit', {}, { effect: 'halt' }],
    ['Stop', {}, { effect: 'block' }],
  ])('on %s with %j', async (event, keys, expected) => {
    expect(await playOn(event, [{ type: 'prompt', prompt: 'Is it safe?', ...keys }])).toMatchObject(expected);
  });

  test.each(['SessionStart', 'SubagentStart', 'PreCompact', 'SessionEnd'])('is not asked on %s', async (event) => {
    expect(factsOf(event).unsupported).toContain('prompt');
    expect((await playOn(event, [{ type: 'prompt', prompt: 'Is it safe?' }])).asides).toBe(0);
  });
});

test('an http hook is not contacted on SessionStart', async () => {
  const pages = { '/hook': { status: 200, body: '{}' } };
  expect((await playOn('SessionStart', [{ type: 'http', url: `${MOCK}/hook` }], { pages })).started).toBe(0);
});

test("an mcp_tool hook's text is read as stdout", async () => {
  const handler = { type: 'mcp_tool', server: 'demo', tool: 'echo', input: { text: '{"decision":"block"}' } };
  const args = ['--mcp-config', JSON.stringify({ mcpServers: { demo: { type: 'http', url: `${MOCK}/mcp` } } })];
  expect((await playOn('PreToolUse', [handler], { args, mcpTools: ['echo'] })).effect).toBe('block');
});

test('an agent hook that says no blocks the call', async () => {
  const steps = [
    { prompt: 'Go on.', turns: [bash('touch a.txt'), { name: 'StructuredOutput', input: JSON.parse(NO) }] },
  ];
  expect((await playOn('PreToolUse', [{ type: 'agent', prompt: 'Is it safe?' }], { steps })).effect).toBe('block');
});

test.each([
  ['allow', 'deny', 'allow'],
  ['deny', 'allow', 'block'],
])('on PermissionRequest, %s beats a later %s', async (first, second, effect) => {
  const deciding = (behavior, seconds) => {
    const answer = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior } } };
    return { type: 'command', command: `sleep ${seconds}; echo '${JSON.stringify(answer)}'` };
  };
  expect((await playOn('PermissionRequest', [deciding(second, 3), deciding(first, 0)])).effect).toBe(effect);
});

test('an asyncRewake hook that exits 2 on Stop brings about another stop, with stop_hook_active', async () => {
  const command = `grep -q '"stop_hook_active":true' && exit 0; echo 'Not yet.' >&2; exit 2`;
  // The session would otherwise end before the hook does.
  const wait = { type: 'command', command: 'sleep 2' };
  const settings = { hooks: { Stop: [{ hooks: [{ type: 'command', command, asyncRewake: true }, wait] }] } };
  const { payloads } = await play({ steps: [{ prompt: 'Go on.' }], settings, watch: 'Stop' });
  expect(payloads.map(({ stop_hook_active }) => stop_hook_active)).toEqual([false, true]);
});
