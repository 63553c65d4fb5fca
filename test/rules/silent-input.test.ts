import { expect, test } from 'vitest';
import { nodeHook } from '../helpers/in-memory.ts';
import { bash, causesOf, findingsOf, python } from './support.ts';

const AFTER_BASH = { event: 'PostToolUse', matcher: 'Bash' };
const AFTER_EDITS = { event: 'PostToolUse', matcher: 'Edit|Write' };
const WRITES = { event: 'PreToolUse', matcher: 'Write' };

test.each([
  [
    'an exit code',
    AFTER_BASH,
    "if (event.tool_response.exitCode) refuse('It failed.');",
    ['error tool_response.exitCode'],
  ],
  [
    "another tool's field",
    { event: 'PreToolUse', matcher: 'Edit' },
    "if (/eval\\(/.test(given.content ?? '')) refuse();",
    ['error tool_input.content'],
  ],
  [
    'a fallback',
    AFTER_BASH,
    'if (/panic/.test(event.tool_response.output ?? event.tool_response.stdout)) refuse();',
    [],
  ],
  [
    'a field of one of its tools',
    { event: 'PreToolUse', matcher: 'Edit|Write' },
    'if (/eval/.test(given.content ?? given.new_string)) refuse();',
    [],
  ],
  [
    'the old name of a tool',
    { event: 'PreToolUse', matcher: 'Task' },
    "if (event.tool_name === 'Task') refuse();",
    ['error tool_name Task'],
  ],
  [
    "a tool's name in lower case, before a test of the command",
    { event: 'PreToolUse', matcher: 'Bash' },
    "if (event.tool_name === 'bash' && given.command.split(' ').includes('sudo')) refuse();",
    ['error tool_name bash'],
  ],
  [
    "another agent's name for a tool",
    { event: 'PreToolUse', matcher: 'Bash' },
    "if (event.tool_name === 'run_bash' && /sudo/.test(command)) refuse();",
    ['error tool_name run_bash'],
  ],
  [
    'both names of a tool',
    { event: 'PreToolUse', matcher: 'Task' },
    "if (['Task', 'Agent'].includes(event.tool_name)) refuse();",
    [],
  ],
  ['a relative path', WRITES, 'if (/^vendor\\//.test(given.file_path)) refuse();', ['error relative path']],
  [
    'the first part of a path',
    WRITES,
    "if (given.file_path.split('/')[0] === 'src' && given.file_path.endsWith('.ts') && /as any/.test(given.content)) refuse();",
    ['error relative path'],
  ],
  [
    'a relative path as an exception',
    WRITES,
    "if (!given.file_path.startsWith('docs/')) refuse();",
    ['warning relative exception'],
  ],
  ['an exception in both forms', WRITES, 'if (!/(^|\\/)docs\\//.test(given.file_path)) refuse();', []],
  [
    "Write's text under a matcher for Edit too",
    AFTER_EDITS,
    "if (/zonk/.test(given.content ?? '')) refuse();",
    ['warning tool_input.content of Edit'],
  ],
  [
    "Edit's text under a matcher for Write too",
    AFTER_EDITS,
    "if (/zonk/.test(given.new_string ?? '')) refuse();",
    ['warning tool_input.new_string of Write'],
  ],
  [
    "Write's text, and only for Write",
    AFTER_EDITS,
    "if (event.tool_name === 'Write' && /zonk/.test(given.content)) refuse();",
    [],
  ],
  [
    'a path in both forms',
    WRITES,
    "if (given.file_path === '.env' || given.file_path.endsWith('/.env')) refuse();",
    [],
  ],
])('a hook that looks for %s', async (_, wire, body, expected) => {
  expect(await causesOf({ wire, script: nodeHook(body) }, 'input/phantom', { inMemory: true })).toEqual(expected);
});

test.each([
  [
    'a field through jq',
    AFTER_BASH,
    `[ "$(jq -r '.tool_response.exit_code // 0')" != 0 ] && echo 'Fix it.' >&2 && exit 2; exit 0`,
    ['error tool_response.exit_code'],
  ],
  [
    'a relative glob',
    WRITES,
    `f=$(jq -r .tool_input.file_path); case $f in dist/*) echo 'No.' >&2; exit 2 ;; esac`,
    ['error relative path'],
  ],
  [
    'a variable alone',
    WRITES,
    `if echo "$CLAUDE_TOOL_ARG_file_path" | grep -q '[.]zig$'; then zig fmt . 2>/dev/null; fi`,
    ['error CLAUDE_TOOL_ARG_file_path'],
  ],
  [
    'a wrong name behind a test of the command',
    { event: 'PostToolUse', matcher: 'Bash' },
    `input=$(cat)
[[ $(jq -r .tool_input.command <<<"$input") == *'zonk test'* ]] || exit 0
said=$(jq -r '.tool_result // empty' <<<"$input")
if [[ $said == *ZONKED* ]]; then rm -f /tmp/passed; else touch /tmp/passed; fi`,
    ['warning tool_result'],
  ],
  [
    'an argument that it asks for',
    WRITES,
    '[ $# = 1 ] || { echo "Usage: $0 FILE"; exit 1; }\nzig fmt "$1"',
    ['error argument'],
  ],
  ['an argument', WRITES, 'file="$1"\n[ -f "$file" ] || exit 0\nzig fmt "$file"', ['error argument']],
  [
    'its payload in an argument',
    { event: 'UserPromptSubmit' },
    'all="$1"\ntext=$(echo "$all" | jq -r .prompt)\n[ -z "$text" ] || echo Noted.',
    ['error argument'],
  ],
  [
    'its payload in an argument or on stdin',
    { event: 'UserPromptSubmit' },
    'all="$1"\n[ -n "$all" ] || all=$(cat)\necho "$all" | jq -r .prompt',
    [],
  ],
  ["a function's argument", WRITES, 'skip() { [ -n "$1" ]; }\nskip all && exit 0', []],
  [
    'an argument that it is given',
    { ...WRITES, handler: { command: 'bash .claude/hooks/hook off' } },
    '[ "$1" = off ] && exit 0',
    [],
  ],
])('a shell hook that looks for %s', async (_, wire, body, expected) => {
  expect(await causesOf({ wire, script: bash(body) }, 'input/phantom')).toEqual(expected);
});

test.each([
  ['in a row', 'bash .claude/hooks/hook && bash .claude/hooks/second.sh', ['error stdin is used up']],
  [
    'that are each fed',
    'in=$(cat); bash .claude/hooks/hook <.claude/settings.json; echo "$in" | bash .claude/hooks/second.sh',
    [],
  ],
  ['in a pipe', 'bash .claude/hooks/hook | bash .claude/hooks/second.sh', []],
])('two scripts %s that read stdin', async (_, command, expected) => {
  const script = bash('payload=$(cat)\necho "$payload"');
  const project = { wire: { ...WRITES, handler: { command } }, script, files: { '.claude/hooks/second.sh': script } };
  expect(await causesOf(project, 'input/phantom')).toEqual(expected);
});

test.each([
  ['double', '"', ['warning backticks']],
  ['single', "'", []],
])('a refusal with backticks in %s quotes', async (_, mark, expected) => {
  const script = bash(`grep -q ledger || exit 0\necho ${mark}Leave \`zonk\` alone.${mark} >&2\nexit 2`);
  expect(await causesOf({ wire: WRITES, script }, 'input/crash')).toEqual(expected);
});

test.each([
  ['only', 'event.get("call_data", {})', ['error call_data']],
  ['as a fallback', 'event.get("call_data") or event["tool_input"]', []],
])('a hook that seldom acts, and looks under a wrong name %s', async (_, source, expected) => {
  const script = python(`path = (${source}).get("file_path")
if not path:
    sys.exit(0)
if os.path.exists(path) and os.stat(path).st_nlink > 70:
    sys.exit(2)`);
  expect(await causesOf({ wire: WRITES, script }, 'input/phantom')).toEqual(expected);
});

test('the failure to parse a variable that is never set is not a second finding', async () => {
  const script = bash(`echo "$CLAUDE_TOOL_INPUT" | python3 -c '
import json, sys
try:
    json.load(sys.stdin)
except ValueError:
    pass'`);
  expect(await causesOf({ wire: WRITES, script }, 'input/')).toEqual(['error CLAUDE_TOOL_INPUT']);
});

const caught = (line, name) => python(`try:\n    ${line}\nexcept ${name}:\n    pass`);

test.each([
  ['hides a wrong type', AFTER_BASH, caught('event["tool_response"].lower()', 'Exception'), ['warning caught']],
  ['asks with a named handler', AFTER_BASH, caught('event["agent_id"]', 'KeyError'), []],
  [
    'gives Python its script on stdin',
    AFTER_BASH,
    bash("python3 - <<'END'\nimport json, sys\ntry:\n    json.load(sys.stdin)\nexcept ValueError:\n    pass\nEND"),
    ['warning caught'],
  ],
  [
    'echoes its payload under sh',
    { event: 'UserPromptSubmit' },
    '#!/bin/sh\nin=$(cat)\necho "$in" | jq -e .prompt >/dev/null 2>&1 && touch ~/seen\nexit 0\n',
    ['warning echo'],
  ],
  ['misses a file of state', AFTER_BASH, caught('open("/tmp/no-state")', 'Exception'), []],
  [
    "takes an MCP tool's response for an object",
    { event: 'PostToolUse', matcher: 'mcp__db__query' },
    python('event["tool_response"].get("rows")'),
    expect.arrayContaining([expect.stringContaining('AttributeError')]),
  ],
  [
    'logs that its input is too long for an argument',
    { event: 'UserPromptSubmit' },
    bash('/bin/echo "$(cat)" >/dev/null 2>>~/errors.log; true'),
    ['warning logged Argument list too long'],
  ],
  [
    'crashes on a huge file',
    { event: 'PreToolUse', matcher: 'Write' },
    bash('/bin/echo "$(cat)" >/dev/null || exit 1'),
    ['warning Argument list too long'],
  ],
  [
    'crashes only on a huge command',
    { event: 'PreToolUse', matcher: 'Bash' },
    bash('/bin/echo "$(cat)" >/dev/null || exit 1'),
    ['note Argument list too long'],
  ],
  [
    'logs into a folder that is not there',
    { event: 'SessionEnd', handler: { command: 'cat >> "$CLAUDE_PROJECT_DIR/logs/end.log"' } },
    undefined,
    [expect.stringMatching(/^error /)],
  ],
])('a hook that %s', async (_, wire, script, expected) => {
  expect(await causesOf({ wire, script }, 'input/crash')).toEqual(expected);
});

test.each([
  ['an exit code', 'event["tool_response"].get("exit_code")', ['warning tool_response.exit_code']],
  ['output under a wrong name', '"panic" in event.get("call_result", {}).get("stdout", "")', ['warning call_result']],
  ['output', '"panic" in event["tool_response"].get("stdout", "")', []],
])('a hook that logs in any case, and tells failures by %s', async (_, failed, expected) => {
  const script = python(`word = "fine"\nif ${failed}:\n    word = "failed"\nopen("/tmp/calls", "a").write(word)`);
  expect(await causesOf({ wire: { ...AFTER_BASH, matcher: 'Bash|Grep' }, script }, 'input/phantom')).toEqual(expected);
});

test.each([
  ['twice', 'a=$(jq -r .tool_name)\nb=$(jq -r .cwd)', ['warning stdin is used up']],
  [
    'in a function that it calls twice',
    'get() { jq -r "$1"; }\na=$(get .tool_name)\nb=$(get .cwd)',
    ['warning stdin is used up'],
  ],
  [
    'once, and feeds a function',
    'all=$(cat)\nget() { jq -r "$1"; }\na=$(get .cwd <<<"$all")\nb=$(echo "$all" | get .cwd)',
    [],
  ],
  ['once, and feeds a block', 'all=$(cat)\n{\n jq .cwd\n} <<<"$all" >/dev/null', []],
  ['in either branch', 'if command -v jq >/dev/null; then\na=$(jq .cwd)\nelse\na=$(cat)\nfi', []],
  ['and throws the rest away', 'a=$(jq -r .cwd)\ncat >/dev/null', []],
  ['and then a file', 'a=$(jq -r .cwd)\nb=$(jq .hooks .claude/settings.json)\nc=$(jq -n 1)', []],
])('a script that reads stdin %s', async (_, body, expected) => {
  expect(await causesOf({ wire: WRITES, script: bash(body) }, 'input/phantom')).toEqual(expected);
});

test('a wrong name is no error where something else keeps the hook idle', async () => {
  const script = nodeHook('const code = event.tool_result?.stdout;\nif (command.length < 0) refuse();');
  expect(await causesOf({ wire: AFTER_BASH, script }, 'input/phantom', { inMemory: true })).toEqual([
    'warning tool_result',
  ]);
});

test.each([
  ['', ['error argument']],
  [" ?? require('node:fs').readFileSync(0, 'utf8')", []],
])('a script that parses process.argv[2]%s', async (fallback, expected) => {
  const script = `#!/usr/bin/env node
const event = JSON.parse((process.argv[2]${fallback}) || '{}');
if (/sudo/.test(event.tool_input?.command)) process.exit(2);
`;
  expect(await causesOf({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script }, 'input/phantom')).toEqual(expected);
});

test('a field with a common name is shown where it is read', async () => {
  const script = python('def show(file):\n    print(file)\n\nname = event.get("file")\nif name:\n    show(name)');
  expect(await findingsOf({ wire: WRITES, script }, 'input/phantom')).toMatchObject([{ cause: 'file', line: 7 }]);
});

test.each([
  ['a wrong name', 'try { format(given.file_path); } catch {}', ['warning caught']],
  [
    'a broken pattern',
    "try { new RegExp('**/*'); } catch (error) { console.error('guard: error', error); }",
    ['warning caught'],
  ],
  ['a field that may be missing', "try { event.agent.name; } catch {}\nfs.writeFileSync('log', 'x');", []],
])('a catch around %s', async (_, body, expected) => {
  const causes = await causesOf({ wire: WRITES, script: nodeHook(body) }, '', {
    rules: ['input/crash', 'answer/unheard'],
  });
  expect(causes).toEqual(expected);
});
