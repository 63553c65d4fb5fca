import { describe, expect, test } from 'vitest';
import { cannotStart } from '../../../src/rules/wiring/cannot-start.ts';
import { wiringRules as allRules } from '../../../src/rules/wiring/index.ts';
import { invalid } from '../../../src/rules/wiring/invalid.ts';
import { neverFires } from '../../../src/rules/wiring/never-fires.ts';
import { timeoutUnit } from '../../../src/rules/wiring/timeout-unit.ts';
import { unknownKey } from '../../../src/rules/wiring/unknown-key.ts';
import { frontmatter, inspect, SCRIPT, wiring } from '../../discover/support.ts';

// These fixtures name their scripts by relative paths, for short.
const wiringRules = allRules.filter(({ id }) => id !== 'wiring/fragile-path');
const SETTINGS = '.claude/settings.json';
const MANIFEST = { '.claude-plugin/plugin.json': '{ "name": "p" }' };
const settings = (...args) => ({ [SETTINGS]: wiring(...args) });
const handler = (keys, options) => settings({ command: 'true', ...keys }, options);
const lines = (seen) =>
  seen.map(({ severity, place, message, fix }) => `${severity} ${place.line}:${place.column} ${message} ${fix}`);

/** The one finding of all wiring rules together, which must be this rule's. */
function only(rule, files) {
  // A relative path is a fault of its own.
  const seen = inspect(wiringRules, files).filter(
    (each) => each.rule !== 'wiring/fragile-path' || each.rule === rule.id,
  );
  expect(seen.map((each) => each.rule)).toEqual([rule.id]);
  return lines(seen)[0];
}

describe('wiring/invalid', () => {
  test.each([
    [
      handler({ timeout: '10' }, { permissions: { deny: [] } }),
      /^error 12:13 .*whole file.*permission rule.*Write 10 without quotes/,
    ],
    [handler({ timeout: 0 }, { event: 'Stop' }), /^error 9:13 The client drops this handler/],
    [settings({ comand: 'true' }), /^error 6:11 .*Rename "comand" to "command"/],
    [handler({ type: 'comand' }), /^error .*Did you mean "command"/],
    [settings({ type: 'wasm', module: 'x' }), /^warning /],
    [settings('true', { matcher: ['Edit', 'Write'] }), /^error 5:9 .*"Edit\|Write"/],
    [settings('true', { event: 'PrePromptSubmit' }), /^warning 3:5 .*Did you mean "UserPromptSubmit"/],
    [settings('true', { event: 'AfterFileEdit' }), /^warning .*Did you mean "PostToolUse"/],
    [settings('true', { event: 'preToolUse' }), /^error .*Did you mean "PreToolUse"/],
    [{ [SETTINGS]: '{\n  "hooks": {},\n}' }, /^error 2:14 .*trailing comma/],
    [{ [SETTINGS]: '{\n  // guards\n  "hooks": {} }' }, /^error 2:3 .*no comments/],
    [{ [SETTINGS]: '{ "hooks": { "Stop": [{ "type": "command", "command": "true" }] } }' }, /^error 1:23 .*Wrap it/],
    [{ [SETTINGS]: '{ "hooks": { "Stop": [{ "hooks": [] }], "Stop": [] } }' }, /^error 1:14 .*twice/],
    [{ ...MANIFEST, 'hooks/hooks.json': '{ "Stop": [], "PreToolUse": [] }' }, /^error 1:15 .*inside "hooks"/],
    [{ ...MANIFEST, 'hooks/hooks.json': `\uFEFF${wiring('true')}` }, /^error 1:1 .*byte order mark/],
    [{ '.claude-plugin/plugin.json': '{ "hooks": "./gone.json" }' }, /^error 1:12 .*not a file of this plugin/],
    [{ ...MANIFEST, 'agents/a.md': frontmatter('date') }, /^error 3:1 .*agent in a plugin/],
    [{ [SETTINGS]: wiring('true').replace('hooks', '_hooks') }, /^error 3:5 .*whole file.*out of the file/],
    [{ '.claude/hooks/hooks.json': wiring('true') }, /^error 2:3 .*Move these hooks/],
    [{ '.claude/agents/a.md': frontmatter('"$X"/a') }, /^error 7:24 .*not valid YAML/],
  ])('%j', (files, expected) => expect(only(invalid, files)).toMatch(expected));
});

describe('wiring/unknown-key', () => {
  test.each([
    [handler({ timout: 5 }), /^warning 9:13 .*Did you mean "timeout"/],
    [handler({ matcher: 'Bash' }), /^warning .*Move it up/],
    [handler({ once: true }), /^warning 9:13 .*runs every time/],
    [handler({ description: 'x' }), /^note /],
    [handler({ blocking: false }), /^note /],
    [handler({ blocking: true }), /^warning /],
    [handler({ enabled: false }), /^warning /],
    [settings(['true', 'date'], { event: 'Stop', matcher: 'Bash' }), /^warning 5:9 .*ignores the matcher/],
    [
      { [SETTINGS]: '{ "hooks": { "PreToolUse": [{ "if": "Bash", "hooks": [] }] } }' },
      /^warning 1:31 .*into each handler/,
    ],
  ])('%j', (files, expected) => expect(only(unknownKey, files)).toMatch(expected));
});

describe('wiring/never-fires', () => {
  test.each([
    ['bash', /^error 5:20 .*Did you mean "Bash"/],
    ['^(edit|write)$', /^error .*"Edit".*"Write"/],
    ['Edit Write', /^error .*"Edit\|Write"/],
    ['Bash(git *)', /^error .*"if": "Bash\(git \*\)"/],
    ['Git(commit*)', /^warning .*no tool is called Git/],
    ['Bash(git:*)|Write(.env)', /^error /],
    ['Write(*.py)', /^error .*"if": "Write\(\*\.py\)"/],
    ['*.ts', /^error .*no glob/],
    ['.*\\.ts$', /^error .*only the tool's name/],
    ['tool == "Bash"', /^error /],
    ['mcp__notes', /^error .*"mcp__notes__\.\*"/],
    ['MultiEdit', /^error .*Edit has taken its place/],
    ['Bsah', /^warning .*Did you mean "Bash"/],
    ['Teleport', /^warning /],
    ['(edit|write)', /^warning /],
    ['Edit|MultiEdit|Write', /^note /],
    ['Edit|Bash(git *)', /^note /],
  ])('the matcher %s', (matcher, expected) => {
    expect(only(neverFires, settings(['true', 'date'], { matcher }))).toMatch(expected);
  });

  test.each([
    ['Startup', /^error /],
    ['Bash', /^error /],
    ['start', /^warning .*startup/],
  ])('the matcher %s of SessionStart', (matcher, expected) => {
    expect(only(neverFires, settings('true', { event: 'SessionStart', matcher }))).toMatch(expected);
  });

  test.each([
    ['Edit(.env*)|Write(.env*)', /^error 9:19 .*one rule/],
    ['Bash(git *), Bash(rm *)', /^error .*one rule/],
    ['Edit|Write', /^error .*one rule/],
    ['git *', /^error .*not of the form/],
    ['bash(git *)', /^error .*"Bash"/],
    ['mcp__notes__*', /^error /],
    ['Edit(*.{ts,js})', /^error /],
    ['WebFetch(domain:a.invalid)', /^error .*no pattern/],
    ['Bash (git *)', /^error .*"Bash\(git \*\)"/],
    ['Edit(/etc/**)', /^warning .*"Edit\(\/\/etc/],
    ['Teleport(home)', /^warning /],
  ])('the rule %s', (rule, expected) => expect(only(neverFires, handler({ if: rule }))).toMatch(expected));

  test('an event runs only some types of handler', () => {
    const files = settings({ type: 'prompt', prompt: 'Greet.' }, { event: 'SessionStart' });
    expect(only(neverFires, files)).toMatch(/^error 7:21 .*no prompt handler/);
  });

  test('a rule needs a tool that the matcher lets in', () => {
    expect(only(neverFires, handler({ if: 'Edit(*.ts)' }, { matcher: 'Write' }))).toMatch(/^error .*no call of Edit/);
    expect(only(neverFires, handler({ if: 'Bash' }, { event: 'Stop' }))).toMatch(/^error .*not about a tool/);
    expect(only(neverFires, handler({ if: 'Bash(ls)' }, { matcher: 'bash' }))).toMatch(/matcher never/);
  });
});

describe('wiring/cannot-start', () => {
  const wired = (command, name, text) => ({ ...settings(command), [`.claude/hooks/${name}`]: text });
  test.each([
    [
      wired('python3 .claude/hooks/gaurd.py', 'guard.py', ''),
      /^error 8:24 .*the call is blocked.*Did you mean "guard.py"/,
    ],
    [wired('node hooks/a.js || true', 'a.js', ''), /carries on.*Did you mean ".claude\/hooks\/a.js"/],
    [wired(['.claude/hooks/a x', '.claude/hooks/a y'], 'a', 'exit 0\n'), /^error 1:1 .*chmod \+x .claude\/hooks\/a/],
    [wired('.claude/hooks/a', 'a', '#!/usr/bin/env python3\r\n'), /Windows line ends/],
    [wired('bash .claude/hooks/a', 'a', 'if true; then\r\n:\r\nfi\r\n'), /Windows line ends/],
    [wired({ command: '$CLAUDE_PROJECT_DIR/.claude/hooks/a', args: [] }, 'a', SCRIPT), /no shell/],
    [settings({ command: 'node a.js', args: [] }), /name of a program/],
    [settings('${CLAUDE_PLUGIN_ROOT}/a.sh'), /refuses \$\{CLAUDE_PLUGIN_ROOT\}/],
    [settings("echo 'it"), /not valid shell/],
    [settings(''), /empty/],
    [settings('python3 "$CLAUDE_PROJECT_ROOT/a.py"'), /does not set CLAUDE_PROJECT_ROOT.*"\$CLAUDE_PROJECT_DIR"/],
    [
      { 'p/hooks/hooks.json': wiring('./hooks/a.sh'), 'p/hooks/a.sh': SCRIPT },
      /"\$\{CLAUDE_PLUGIN_ROOT\}\/hooks\/a.sh"/,
    ],
  ])('%j', (files, expected) => expect(only(cannotStart, files)).toMatch(expected));
});

test.each([1000, 1500, 30_000, 600_000])('a timeout of %i looks like milliseconds', (timeout) => {
  expect(only(timeoutUnit, handler({ timeout }))).toMatch(
    new RegExp(`^warning 9:24 .*"timeout": ${timeout / 1000}\\?`),
  );
});

test.each([
  ...[
    '',
    '*',
    '.*',
    'Edit, Write',
    'Task',
    'Notebook(Edit|Cell)',
    'Bash*',
    '^(?!Read$)',
    'mcp__a__b',
    'mcp__a-b__.*',
    '.*deploy.*',
    'mcp__.*|Linear__save_',
  ].map((matcher) => settings('true', { matcher })),
  ...['', 'Bash', 'Bash(git:*)', 'Bash(echo $(date) Done)', 'Edit(src/**)', 'mcp__a__b', 'WebFetch(*)'].map((rule) =>
    handler({ if: rule }),
  ),
  ...[0.5, 600, 1800, 3600, 86_400].map((timeout) => handler({ timeout })),
  settings('true', { event: 'Notification', matcher: 'anything_new' }),
  settings('true', { event: 'Stop', matcher: '.*' }),
  settings('node dist/hook.js'),
  handler({ _comment: 'x', '//': 'y' }),
  { ...settings('python3 "$CLAUDE_PROJECT_DIR"/a.py'), 'a.py': '#!/usr/bin/env python3\r\npass\r\n' },
  { [SETTINGS]: `\uFEFF${wiring('true')}` },
  { [SETTINGS]: '' },
  { 'p/hooks/hooks.json': wiring('"$CLAUDE_PROJECT_DIR"/scripts/theirs.sh') },
  { 'skills/a/SKILL.md': frontmatter('.claude/skills/a/check.sh') },
])('%j is sound', (files) => {
  expect(lines(inspect(wiringRules, files))).toEqual([]);
});

test('an expression with || as a matcher is said to match everything', () => {
  const matcher = 'tool == "Edit" || tool == "Write"';
  expect(only(neverFires, handler({}, { matcher }))).toMatch(
    /^note .* The empty alternative in \|\| matches everything/,
  );
});

test('a missing key is named with what lacks it', () => {
  const files = { [SETTINGS]: '{ "hooks": { "Stop": [{}] } }' };
  expect(only(invalid, files)).toContain('hooks is missing from a matcher group');
});
