import fc from 'fast-check';
import { describe, test } from 'vitest';
import { MOCK } from '../../src/client/types.ts';
import { whyNotFired } from '../../src/protocol/matching/fires.ts';
import * as arbitrary from '../protocol/arbitraries.ts';
import { recorded } from '../protocol/recorded.ts';
import { bash, echoing, FOLDERS, generate, inBatches, seed, useClient, wordsIn } from './support.ts';

const CALLS = [
  bash('ls'),
  { name: 'Read', input: { file_path: 'a.txt' } },
  { name: 'Write', input: { file_path: 'b.txt', content: 'b' } },
  { name: 'Glob', input: { pattern: '*.ts' } },
  { name: 'WebFetch', input: { url: 'https://example.invalid', prompt: 'Read it' } },
  { name: 'Agent', input: { description: 'A job', prompt: 'Do it' } },
  { name: 'Monitor', input: { command: 'git status', description: 'Watch', timeout_ms: 1000 } },
  { name: 'mcp__demo__echo', input: { text: 'x' } },
];
const RULES_A_CALL = 12;

const play = useClient();
const write = (file_path) => ({ name: 'Write', input: { file_path, content: 'x' } });
const rulesFor = (rule, batch) =>
  fc.sample(rule, { seed: seed + batch, numRuns: RULES_A_CALL, unbiased: true }).map((text) => ({ if: text }));

describe.concurrent('generated', () => {
  test.for(inBatches(generate(arbitrary.matcherArbitrary, 0.1), 20).map(numbered))(
    'matchers %#',
    ({ items }, context) =>
      compare(
        items.map((matcher) => ({ matcher })),
        CALLS,
        context,
      ),
  );
  test.for(inBatches(generate(arbitrary.commandArbitrary, 0.15), 10).map(numbered))(
    'commands %#',
    ({ items, index }, context) => compare(rulesFor(arbitrary.commandRuleArbitrary, index), items.map(bash), context),
  );
  test.for(inBatches(generate(arbitrary.pathArbitrary, 0.1), 10).map(numbered))(
    'paths %#',
    ({ items, index }, context) => compare(rulesFor(arbitrary.pathRuleArbitrary, index), items.map(write), context),
  );
});

describe.concurrent('recorded', () => {
  const tables = recorded('filters').filter(({ event }) => event === 'PreToolUse');
  test.for(tables)('$rows.0.id and its like', ({ rows, inputs }, context) => {
    const commands = inputs
      .filter(({ tool_input }) => tool_input?.command)
      .map(({ tool_input }) => bash(tool_input.command));
    const portable = rows.filter((row) => !row.if?.includes('/home/user') && !row.if?.includes('~/'));
    return compare(
      portable,
      commands.length > 1 ? commands : [...CALLS, write('src/deep/b.ts'), write('.env')],
      context,
    );
  });
});

function numbered(items, index) {
  return { items, index };
}

/** Every filter against every call, in one session. A hook of our own refuses each call. */
async function compare(filters, calls, { expect }) {
  const wired = filters.map(({ matcher, if: rule }, index) => ({ matcher, handler: echoing(index, { if: rule }) }));
  const groups = wired.map(({ matcher, handler }) => ({ matcher, hooks: [handler] }));
  const { takes, payloads } = await play(
    {
      steps: calls.map((call) => ({ prompt: 'Go on.', turns: [call] })),
      settings: { hooks: { PreToolUse: [...groups, { hooks: [{ type: 'command', command: 'exit 2' }] }] } },
      watch: 'PreToolUse',
      mcpTools: ['echo'],
      args: ['--mcp-config', `{"mcpServers":{"demo":{"type":"http","url":"${MOCK}/mcp"}}}`, '--allowedTools', 'Glob'],
    },
    { 'a.txt': 'a' },
  );
  expect(payloads.map(({ tool_name }) => tool_name)).toEqual(calls.map(({ name }) => name));
  const disagreements = payloads.flatMap((payload, step) =>
    wired.flatMap((wiring, index) => {
      const fired = wordsIn(takes[step]).includes(String(index));
      const filter = wiring.matcher ?? wiring.handler.if;
      const agreed = fired === !whyNotFired(wiring, payload, FOLDERS);
      return agreed
        ? []
        : `${filter} ${fired ? 'fired' : 'did not fire'} on ${payload.tool_name} ${JSON.stringify(payload.tool_input)}`;
    }),
  );
  expect(disagreements).toEqual([]);
}
