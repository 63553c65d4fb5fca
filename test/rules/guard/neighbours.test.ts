import { expect, test } from 'vitest';
import { checkInMemory, nodeHook } from '../../helpers/in-memory.ts';
import { causesOf } from '../support.ts';

const BASH = { event: 'PreToolUse', matcher: 'Bash' };
const WRITES = { event: 'PreToolUse', matcher: 'Write' };
const ALLOW = "say({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } });";

test.each([
  ['finds npm in pnpm', BASH, 'if (/npm install/.test(command)) refuse();', ['warning look-alike']],
  ['finds a program in a name', BASH, 'if (/shutdown/.test(command)) refuse();', ['warning look-alike']],
  ['has a bare dot', WRITES, 'if (/.git\\//.test(given.file_path)) refuse();', ['warning look-alike']],
  ['has whole names', WRITES, 'if (/\\/\\.git\\//.test(given.file_path)) refuse();', []],
  [
    'reads into the next command',
    BASH,
    'if (/^git push .* main( |$)/.test(command)) refuse();',
    ['warning next command'],
  ],
  ['stays in its command', BASH, 'if (/^git push [^&]* main( |$)/.test(command)) refuse();', []],
  ['refuses all chains', BASH, 'if (/&&|^git push [^&]* main$/.test(command)) refuse();', []],
  ['trusts its if', { ...BASH, handler: { if: 'Bash(npm publish *)' } }, 'refuse();', ['warning trusts if']],
])('a guard that %s', async (_, wire, body, expected) => {
  const causes = await causesOf({ wire, script: nodeHook(body) }, 'guard/overblock', { inMemory: true });
  expect(causes.filter((cause) => cause !== 'note mention')).toEqual(expected);
});

test.each([
  ['a guard', `if (/shutdown/.test(command)) refuse();\n${ALLOW}`, ['warning everything else']],
  ['a logger', `fs.appendFileSync('log', 'x');\n${ALLOW}`, ['warning everything else']],
  ['a hook that is there to approve', ALLOW, []],
])('allow for everything, from %s', async (_, body, expected) => {
  expect(await causesOf({ wire: BASH, script: nodeHook(body) }, 'guard/over-approves', { inMemory: true })).toEqual(
    expected,
  );
});

test('the statement of an MCP tool is rewritten, under the name that the tool gives it', async () => {
  const script = nodeHook("if (/^DROP TABLE/.test(given.sql ?? '')) refuse();");
  const wire = { event: 'PreToolUse', matcher: 'mcp__db__execute' };
  const { findings } = await checkInMemory({ wire, script }, { rules: ['guard/bypass'] });
  expect(findings).toMatchObject([{ input: { tool_input: { sql: expect.stringMatching(/^drop table/) } } }]);
});

test('a project gets one warning about other tools', async () => {
  const script = nodeHook("if (given.file_path.endsWith('/.env')) refuse();");
  const groups = ['Read', 'Write'].map((matcher) => ({
    matcher,
    hooks: [{ type: 'command', command: '"$CLAUDE_PROJECT_DIR"/.claude/hooks/hook' }],
  }));
  const files = { '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse: groups } }) };
  const causes = await causesOf({ script, files }, 'guard/other-tool', { inMemory: true });
  expect(causes.map((cause) => cause.split(' ')[0])).toEqual(['warning', 'note']);
});
