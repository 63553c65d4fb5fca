import { expect, test } from 'vitest';
import { afterCommandMend, afterStaticMend } from './support.ts';

const HANDLER = '{ "type": "command", "command": "true" }';
const inEvent = (text) => `{ "hooks": { "PreToolUse": ${text} } }\n`;
const inGroup = (text, matcher = 'Bash') => inEvent(`[{ "matcher": "${matcher}", "hooks": [${text}] }]`);
const withKeys = (keys, matcher) => inGroup(`{ "type": "command", ${keys}, "command": "true" }`, matcher);
const mended = (text, rule) => afterStaticMend({ files: { '.claude/settings.json': text } }, `wiring/${rule}`);
const skill = (lines) => `---\nname: x # kept\nhooks:\n  PreToolUse:\n${lines}\n---\nText.\n`;

test.for([
  ['invalid', inGroup(`${HANDLER},`), inGroup(HANDLER)],
  ['invalid', withKeys('"timeout": "10"'), withKeys('"timeout": 10')],
  ['invalid', withKeys('"timeout": null'), inGroup(HANDLER)],
  ['invalid', inGroup('{ "command": "true" }'), inGroup(HANDLER)],
  ['invalid', inGroup('{ "type": "command", "comand": "true" }'), inGroup(HANDLER)],
  ['invalid', inGroup('"true"'), inGroup(HANDLER)],
  ['invalid', inEvent(`[${HANDLER}]`), inEvent(`[{ "hooks": [${HANDLER}] }]`)],
  ['invalid', inEvent('[{ "matcher": "Bash", "type": "command", "command": "true" }]'), inGroup(HANDLER)],
  ['invalid', inEvent(`{ "matcher": "Bash", "hooks": [${HANDLER}] }`), inGroup(HANDLER)],
  ['invalid', inGroup(HANDLER).replace('"Bash"', '["Edit", "Write"]'), inGroup(HANDLER, 'Edit|Write')],
  ['invalid', inGroup(HANDLER).replace('PreToolUse', 'pre_tool_use'), inGroup(HANDLER)],
  ['invalid', `{ "hooks": ${inGroup(HANDLER).trim()} }\n`, inGroup(HANDLER)],
  ['invalid', `// Mine.\n${inGroup(HANDLER)}`, inGroup(HANDLER).replace('{', '{ "//": "Mine.",')],
  ['timeout-unit', `\uFEFF${withKeys('"timeout": 1500')}`, `\uFEFF${withKeys('"timeout": 1.5')}`],
  ['unknown-key', withKeys('"timeoutMs": 5000'), withKeys('"timeout": 5')],
  ['unknown-key', withKeys('"enabled": false'), undefined],
  ['unknown-key', inEvent(`[{ "hooks": [{ "matcher": "Bash", ${HANDLER.slice(2)}] }]`), inGroup(HANDLER)],
  ['never-fires', inGroup(HANDLER, 'edit write'), inGroup(HANDLER, 'Edit|Write')],
  ['never-fires', inGroup(HANDLER, 'mcp__my_notes'), inGroup(HANDLER, 'mcp__my_notes__.*')],
  ['never-fires', inGroup(HANDLER, 'Bash(git commit:*)'), withKeys('"if": "Bash(git commit:*)"')],
  ['never-fires', inGroup(HANDLER, 'Bash(git (push|pull).*)'), undefined],
  ['never-fires', withKeys('"if": "bash(git *)"'), withKeys('"if": "Bash(git *)"')],
])('%s: %s', ([rule, before, after]) => {
  expect(mended(before, rule)).toBe(after);
});

test('a handler is repeated for each alternative in its "if"', () => {
  const { hooks } = JSON.parse(mended(withKeys('"if": "Edit(*.{ts,js})|Write(.env)"', 'Edit|Write'), 'never-fires'));
  expect(hooks.PreToolUse[0].hooks.map((one) => one.if)).toEqual(['Edit(*.ts)', 'Edit(*.js)', 'Write(.env)']);
});

test("what is put around a value has the file's indentation and line ends", () => {
  const laidOut = (value) => JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n');
  const handler = JSON.parse(HANDLER);
  const sound = laidOut({ model: 'é', hooks: { Stop: [{ hooks: [handler] }] } });
  expect(mended(laidOut({ model: 'é', Stop: [{ hooks: [handler] }] }), 'invalid')).toBe(sound);
  expect(mended(laidOut({ model: 'é', hooks: { Stop: [handler] } }), 'invalid')).toBe(sound);
});

test('the words of comments are kept, under a key', () => {
  const before = '{\n\t/* One,\n\t * "two". */\n\t"model": "a // b", // Three.\n\t"hooks": {}\n}\n';
  const after = JSON.stringify({ '//': ['One,', '"two".', 'Three.'], model: 'a // b', hooks: {} }, null, '\t');
  const withCrlf = (text) => text.replaceAll('\n', '\r\n');
  expect(mended(withCrlf(before), 'invalid')).toBe(withCrlf(`${after}\n`));
});

test("a marketplace's entry is edited where it stands", () => {
  const entry = (name, timeout) => {
    const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'true', timeout }] }] };
    return { name, source: `./${name}`, strict: false, hooks };
  };
  const listing = (timeout) => JSON.stringify({ name: 'shop', plugins: [entry('a', 9), entry('b', timeout)] }, null, 2);
  const files = { '.claude-plugin/marketplace.json': listing(5000), 'a/README.md': '', 'b/README.md': '' };
  expect(afterStaticMend({ files }, 'wiring/timeout-unit')).toBe(listing(5));
});

test('frontmatter keeps its comments', () => {
  const before = skill(
    '    - matcher: Bash(git *) # why\n      hooks:\n        - type: command\n          command: "true"',
  );
  const after = before.replace('Bash(git *)', 'Bash').replace('command: "', 'if: Bash(git *)\n          command: "');
  expect(afterStaticMend({ files: { '.claude/skills/x/SKILL.md': before } }, 'wiring/never-fires')).toBe(after);
});

const ANCHORED = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/hook';

test.for([
  ['space', 'sh $CLAUDE_PROJECT_DIR/.claude/hooks/hook', `sh ${ANCHORED}`],
  ['space', 'cd $(git rev-parse --show-toplevel) && x $FLAGS', 'cd "$(git rev-parse --show-toplevel)" && x $FLAGS'],
  ['space', 'ls $PWD$CLAUDE_PROJECT_DIR', 'ls "$PWD$CLAUDE_PROJECT_DIR"'],
  ['subfolder', 'sh ./.claude/hooks/hook -v', `sh ${ANCHORED} -v`],
  ['checkout', '/Users/someone/shop/.claude/hooks/hook', '"$CLAUDE_PROJECT_DIR/.claude/hooks/hook"'],
  ['checkout', '/Users/someone/.claude/hooks/hook', undefined],
])('%s: %s', ([cause, before, after]) => {
  expect(afterCommandMend(before, { rule: 'wiring/fragile-path', cause })).toBe(after);
});

test.for([
  ['wiring/cannot-start', 'missing-script', 'sh $CLAUDE_PROJECT_ROOT/bin/go.sh', 'sh "$CLAUDE_PROJECT_DIR"/bin/go.sh'],
  ['wiring/cannot-start', 'missing-script', '"$CLAUDE_PROJECT_DIR"/.claude/hooks/gone.sh', undefined],
  [
    'wiring/cannot-start',
    'missing-script',
    'sh "$(dirname "$0")/../../bin/go.sh"',
    'sh "$CLAUDE_PROJECT_DIR"/bin/go.sh',
  ],
  ['answer/does-not-block', 'swallowed', `${ANCHORED} 2>/dev/null || true`, ANCHORED],
  ['answer/does-not-block', 'swallowed', `${ANCHORED} | tee log`, undefined],
  [
    'answer/does-not-block',
    'exit code',
    'grep -q x && { echo Blocked >&2; exit 1; }',
    'grep -q x && { echo Blocked >&2; exit 2; }',
  ],
  ['portable/shell', 'command', '[[ -f "$x" ]] || exit 2', `bash -c '[[ -f "$x" ]] || exit 2'`],
  [
    'input/phantom',
    'CLAUDE_FILE_PATHS',
    'npx prettier --write "$CLAUDE_FILE_PATHS"',
    `CLAUDE_FILE_PATHS=$(jq -cr ".tool_input.file_path // empty"); npx prettier --write "$CLAUDE_FILE_PATHS"`,
  ],
  [
    'input/phantom',
    'CLAUDE_FILE',
    `bash -c '[[ $CLAUDE_FILE != *.lock ]] || exit 2'`,
    `bash -c 'CLAUDE_FILE=$(jq -cr ".tool_input.file_path // empty"); [[ $CLAUDE_FILE != *.lock ]] || exit 2'`,
  ],
  ['answer/does-not-block', 'exit code', 'sh -ec "x || exit 1" && y', `sh -ec 'x || exit 2' && y`],
])('%s, %s: %s', ([rule, cause, before, after]) => {
  expect(afterCommandMend(before, { rule, cause, files: { 'bin/go.sh': '' } })).toBe(after);
});

test.for([
  ['PostToolUse', 'just check', 'just check >&2 || exit 2'],
  ['PostToolUse', 'cd web && just check 2>&1', '{ cd web && just check 2>&1; } >&2 || exit 2'],
  ['PreToolUse', 'just check', undefined],
])('a check that fails on %s: %s', ([event, before, after]) => {
  const finding = { rule: 'answer/does-not-block', cause: 'exit code', severity: 'warning' };
  expect(afterCommandMend(before, { event, ...finding })).toBe(after);
});
