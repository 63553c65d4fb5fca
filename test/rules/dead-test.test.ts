import { expect, test } from 'vitest';
import { nodeHook } from '../helpers/in-memory.ts';
import { bash, causesOf, findingsOf, python } from './support.ts';

const RULE = 'input/dead-test';
const COMMANDS = { event: 'PreToolUse', matcher: 'Bash' };
const WRITES = { event: 'PreToolUse', matcher: 'Write' };
const onCommand = (condition) =>
  bash(`c=$(jq -r .tool_input.command)\nif ${condition}; then echo 'Not that.' >&2; exit 2; fi`);
const onPayload = (pattern) => bash(`all=$(cat)\nif grep -q '${pattern}' <<<"$all"; then exit 2; fi`);
const onPath = (condition, options = '-r') =>
  bash(`f=$(jq ${options} .tool_input.file_path)\nif ${condition}; then echo 'Not that.' >&2; exit 2; fi`);

test.each([
  ['a pattern as a substring', COMMANDS, "command.includes('helm .*--wait')", ['warning plain text']],
  ['a glob as an ending', WRITES, "given.file_path.endsWith('*.jks')", ['warning plain text']],
  ['a glob that is also matched', WRITES, "given.file_path.endsWith('*.jks') || /[.]jks$/.test(given.file_path)", []],
  [
    "a shell's own stars and bars",
    COMMANDS,
    "['rm -rf .*', 'chown *', 'curl|sh'].some((one) => command.includes(one))",
    [],
  ],
  ['a path of Windows', COMMANDS, String.raw`command.includes('c:\\windows\\system32')`, []],
  ['a pattern that is looked for in code', WRITES, String.raw`given.content.includes('\\s+')`, []],
  [
    'a string with single backslashes',
    COMMANDS,
    String.raw`new RegExp('helm\s+delete').test(command)`,
    ['warning backslash'],
  ],
  ['a string with double backslashes', COMMANDS, String.raw`new RegExp('helm\\s+delete').test(command)`, []],
  ['capitals in lower case', COMMANDS, "command.toLowerCase().includes('chgrp -R')", ['warning letter case']],
  ['small letters in upper case', COMMANDS, "command.toUpperCase().includes('vacuum full')", ['warning letter case']],
  ['both cases', COMMANDS, "['VACUUM', 'vacuum'].some((one) => command.toLowerCase().includes(one))", []],
  ['capitals as they come', COMMANDS, "command.includes('VACUUM') && command.length < 0", []],
  ['an ending with no dot', WRITES, "require('node:path').extname(given.file_path) === 'jks'", ['warning dot']],
  ['a dot that was cut off', WRITES, "given.file_path.split('.').pop() === '.jks'", ['warning dot']],
  ['an ending with its dot', WRITES, "require('node:path').extname(given.file_path) === '.jks'", []],
])('JavaScript that tests %s', async (_, wire, condition, expected) => {
  const script = nodeHook(`if (${condition}) refuse();`);
  expect(await causesOf({ wire, script }, RULE, { inMemory: true })).toEqual(expected);
});

test.each([
  ['a bar and no -E', COMMANDS, onCommand(`grep -q 'helm delete|helm rollback' <<<"$c"`), ['warning plain text']],
  ['a group and no -E', WRITES, onPath(String.raw`echo "$f" | grep -q '\.(jks|p12)$'`), ['warning plain text']],
  ['a basic group', WRITES, onPath(String.raw`echo "$f" | grep -q '\.\(jks\|p12\)$'`), []],
  ['a pattern in quotes', WRITES, onPath(String.raw`[[ $f =~ "\.(jks|p12)$" ]]`), ['warning plain text']],
  ['a glob in quotes', WRITES, onPath('[ "$f" = "*.jks" ]'), ['warning plain text']],
  ['a dot before a star of its own', COMMANDS, onCommand('[[ $c == *"cloud.example."*"live"* ]]'), []],
  ['an extended glob', WRITES, onPath('[[ $f == *.@(jks|p12) ]]'), []],
  ['a bare backslash', COMMANDS, onCommand(String.raw`[[ $c =~ helm\s+delete ]]`), ['warning backslash']],
  ['a pattern like an option', COMMANDS, onCommand(`grep -qE '--purge' <<<"$c" 2>/dev/null`), ['warning grep fails']],
  ['such a pattern after -e', COMMANDS, onCommand(`grep -qE -e '--purge' <<<"$c"`), []],
  ['an open bracket', COMMANDS, onCommand(`echo "$c" | grep -qE 'system('`), ['warning grep fails']],
  [
    'a lookahead',
    COMMANDS,
    onCommand(`echo "$c" | grep -qE 'helm delete(?! --dry-run)' 2>&-`),
    ['warning grep syntax'],
  ],
  [
    'a class in brackets',
    COMMANDS,
    onCommand(String.raw`echo "$c" | grep -qE 'helm[\s]+delete'`),
    ['warning grep syntax'],
  ],
  ["Perl's syntax and -P", COMMANDS, onCommand(String.raw`echo "$c" | grep -qP 'kill -\d'`), []],
  ['an anchor in the whole payload', COMMANDS, onPayload('^helm delete'), ['warning whole payload']],
  ['no anchor in the whole payload', COMMANDS, onPayload('helm delete'), []],
  ['jq without -r', WRITES, onPath('[[ $f == *.jks ]]', ''), ['warning quotes']],
  ['jq without -r, and a test that quotes do not spoil', WRITES, onPath('[[ $f == */vault/* ]]', ''), []],
])('a shell hook with %s', async (_, wire, script, expected) => {
  expect(await causesOf({ wire, script }, RULE)).toEqual(expected);
});

test('a finding names the pattern as the source has it, and shows the input that it misses', async () => {
  const script = python(String.raw`import re
if re.search("\bhelm delete", event["tool_input"]["command"]):
    sys.exit(2)`);
  expect(await findingsOf({ wire: COMMANDS, script }, RULE)).toMatchObject([
    {
      cause: 'backslash',
      line: 5,
      message: expect.stringContaining(String.raw`\bhelm delete`),
      fix: expect.stringContaining('raw string'),
      input: { tool_input: { command: expect.stringContaining('helm delete') } },
    },
  ]);
});
