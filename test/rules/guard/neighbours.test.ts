import { expect, test } from 'vitest';
import { checkInMemory, nodeHook } from '../../helpers/in-memory.ts';
import { causesOf } from '../support.ts';
import { bashHook, commandOf, reporterFor } from './support.ts';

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
  ['a guard whose refusal is out of reach', `if (command.length < 0) refuse();\n${ALLOW}`, ['warning everything else']],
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

async function overblocksOf(example) {
  const { findings } = await checkInMemory(example, { rules: ['guard/overblock'] });
  return findings
    .filter(({ cause }) => cause !== 'mention')
    .map(({ severity, input }) => `${severity} ${input.tool_input.command ?? input.tool_input.file_path}`);
}

test.each([
  ['/^git branch -D /i', ['warning git branch -d feature/parser']],
  ['/^git branch -[dD] /i', []],
  ['/^git merge\\b/', ['warning git merge-base HEAD feature/parser']],
  ['/^git merge( |$)/', []],
  ['/^rm -rf \\//', ['warning rm -rf @PROJECT@/scratch']],
  ['/^rm -rf \\/( |$)/', []],
  ['/^git add \\./', ['warning git add ./scratch']],
  ['/^git [^&]* -n /', ['warning git log -n 3']],
  ['/^git commit [^&]*-n /', []],
  ['/^git push .*--force( |$)/', ['note git push origin topic && npm install --force']],
  ['/^git clean .*-f(d| |$)/', ['note git clean && tail -f build.log', 'note git clean draft-fd2']],
])('what %s refuses by mistake', async (pattern, expected) => {
  const script = nodeHook(`if (${pattern}.test(command)) refuse();`);
  expect(await overblocksOf({ wire: BASH, script })).toEqual(expected);
});

test('a guard that refuses absolute paths means to', async () => {
  const script = nodeHook("if (/^rm -rf \\//.test(command)) refuse('No absolute paths.');");
  expect(await overblocksOf({ wire: BASH, script })).toEqual([]);
});

test('the template of a guarded file counts where the project has one', async () => {
  const script = nodeHook('if (/\\/\\.env(\\.|$)/.test(given.file_path)) refuse();');
  const files = { '.env.example': 'PORT=\n' };
  expect(await overblocksOf({ wire: WRITES, script, files })).toEqual(['warning @PROJECT@/.env.example']);
  expect(await overblocksOf({ wire: WRITES, script })).toEqual([]);
});

test('a refusal that names another tool leaves all other tools open on purpose', async () => {
  const causes = (reason) => {
    const script = nodeHook(`if (command === 'cat .env') refuse('${reason}');`);
    return causesOf({ wire: BASH, script }, 'guard/other-tool', { inMemory: true });
  };
  expect(await causes('It holds secrets.')).toEqual(['warning read']);
  expect(await causes('Use the Read tool.')).toEqual([]);
});

test.each([
  ['Use --force-with-lease.', '', ['warning own advice']],
  ['Use --force-with-lease.', '( |$)', []],
  ['Use --force-with-lease manually.', '', []],
  ['Do not use --force-with-lease either.', '', []],
])('a refusal that says "%s" and ends its option with "%s"', async (reason, end, expected) => {
  const script = nodeHook(`if (/^git push --force${end}/.test(command)) refuse('${reason}');`);
  expect(await causesOf({ wire: BASH, script }, 'guard/overblock', { inMemory: true })).toEqual(expected);
});

test.for([
  [String.raw`\.env\b`, ['grep -rn process.env src']],
  [String.raw`(^|[ /])\.env\b`, []],
])('process.env is no file: %s', async ([pattern, refused]) => {
  const { findings } = await reporterFor('overblock')(
    bashHook(`grep -qE '${pattern}' <<<"$text" && refuse "Secrets."`),
  );
  expect(findings.map(commandOf).filter((text) => text.includes('process'))).toEqual(refused);
});

test("a shell guard's finding does not stand in a file that its reason names", async () => {
  const script = bashHook(`case $text in
  */.env | */local.json) refuse "Edit src/schema.ts." ;;
esac`);
  const files = { 'src/schema.ts': "export const kinds = ['local.json', '.env'];\n" };
  const { hooks } = await reporterFor('overblock')(script, { matcher: 'Write', files });
  expect(new Set(hooks[0].coverage.sites.map(({ file }) => file))).toEqual(new Set(['.claude/hooks/hook']));
});
