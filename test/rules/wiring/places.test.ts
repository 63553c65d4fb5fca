import { expect, test } from 'vitest';
import { check } from '../../../src/api/check.ts';
import { checkoutIn } from '../../../src/discover/command/checkout.ts';
import { notRun } from '../../../src/rules/wiring/not-run.ts';
import { makeProject } from '../../helpers/project.ts';
import { bash, causesOf, python } from '../support.ts';

const EDITS = { event: 'PostToolUse', matcher: 'Write' };
const FILE = 'file=$(jq -r .tool_input.file_path)';
const onMain = (folder) =>
  bash(
    `input=$(cat)\n[[ $input == *'git commit'* && $(git -C ${folder} branch --show-current) == main ]] || exit 0\necho 'Make a branch.' >&2; exit 2`,
  );

test.each([
  [
    'reads its notes from the working folder',
    { event: 'UserPromptSubmit' },
    bash('cat docs/rules.md 2>/dev/null; true'),
    ['warning subfolder'],
  ],
  [
    'logs into the working folder',
    { event: 'SessionEnd' },
    python('os.makedirs("logs", exist_ok=True)\nopen("logs/end", "a").write("x")'),
    ['warning subfolder'],
  ],
  ['reads its notes from the root', { event: 'UserPromptSubmit' }, bash('cat "$CLAUDE_PROJECT_DIR/docs/rules.md"'), []],
  ['leaves a path unquoted', EDITS, bash(`${FILE}\ngofmt -w $file 2>/dev/null; true`), ['warning split path']],
  [
    'splits a command line',
    EDITS,
    python('subprocess.run(("gofmt -w " + event["tool_input"]["file_path"]).split())'),
    ['warning split path'],
  ],
  [
    'feeds some paths to xargs',
    EDITS,
    bash(`jq -r '.tool_input.file_path | select(endswith(".go"))' | xargs -r gofmt -w`),
    ['warning split path'],
  ],
  ['quotes a path', EDITS, bash(`${FILE}\ngofmt -w "$file"; true`), []],
  [
    "asks for the main checkout's branch",
    { event: 'PreToolUse', matcher: 'Bash' },
    onMain('"$CLAUDE_PROJECT_DIR"'),
    ['warning worktree'],
  ],
  ['asks for the branch where it is', { event: 'PreToolUse', matcher: 'Bash' }, onMain('.'), []],
])('a hook that %s', async (_, wire, script, expected) => {
  const files = { 'docs/rules.md': 'Be brief.\n' };
  expect(await causesOf({ wire, script, files }, 'wiring/fragile-path')).toEqual(expected);
});

test.each([
  ['python3 "/Users/ann/My Code/shop/.claude/hooks/hook" -v', 'python3 "$CLAUDE_PROJECT_DIR/.claude/hooks/hook" -v'],
  ['$HOME/src/shop/.claude/hooks/hook', '"$CLAUDE_PROJECT_DIR/.claude/hooks/hook"'],
  ['cd /home/ann/project && make lint', 'cd "$CLAUDE_PROJECT_DIR" && make lint'],
  ['python "D:/My Code/shop/.claude/hooks/hook"', 'python "$CLAUDE_PROJECT_DIR/.claude/hooks/hook"'],
  [String.raw`python "C:\code\shop\.claude\hooks\hook"`, 'python "$CLAUDE_PROJECT_DIR/.claude/hooks/hook"'],
  ['bash /c/code/shop/.claude/hooks/hook', 'bash "$CLAUDE_PROJECT_DIR/.claude/hooks/hook"'],
  ['C:/Users/ann/.claude/hooks/hook', undefined],
  ['~/.claude/hooks/hook', undefined],
  ['/home/ann/.claude/hooks/hook', undefined],
  ['/home/ann/tools/other.sh', undefined],
])('the checkout in %s', (command, mended) => {
  const root = makeProject({ script: '#!/bin/sh\n' }, { withGit: false });
  expect(checkoutIn({ type: 'command', command }, root)?.handler.command).toBe(mended);
});

test("a script behind one person's checkout is checked, and local settings may name it", async () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: '/home/ann/shop/.claude/hooks/hook' }] }] };
  const rulesFor = async (name) => {
    const files = { [`.claude/${name}`]: JSON.stringify({ hooks }) };
    const cwd = makeProject({ script: bash("echo 'Not yet.' >&2; exit 2"), files });
    return (await check({ cwd })).findings.map(({ rule }) => rule).sort();
  };
  expect(await rulesFor('settings.json')).toEqual(['loop/unbounded', 'wiring/fragile-path']);
  expect(await rulesFor('settings.local.json')).toEqual(['wiring/not-run']);
});

test.each([
  ['matchers that meet', ['Edit|Write', 'Write'], ['', ''], ['warning twice']],
  ['matchers that do not', ['Edit', 'Write'], ['', ''], []],
  ['other arguments', ['Write', 'Write'], [' lint', ' format'], []],
])('one script under %s', async (_, matchers, args, expected) => {
  const groups = matchers.map((matcher, index) => ({
    matcher,
    hooks: [
      { type: 'command', command: `${index ? 'bash ' : ''}"$CLAUDE_PROJECT_DIR/.claude/hooks/hook"${args[index]}` },
    ],
  }));
  const files = { '.claude/settings.json': JSON.stringify({ hooks: { PostToolUse: groups } }) };
  expect(await causesOf({ script: bash('true'), files }, 'wiring/duplicate')).toEqual(expected);
});

test('a launcher that finds no interpreter and exits 0 does not make a pass', async () => {
  const script = bash('[ -x /opt/zonk/bin/python ] && exec /opt/zonk/bin/python "$@"\necho "No Python." >&2');
  const handler = { command: '"$CLAUDE_PROJECT_DIR"/.claude/hooks/hook "$CLAUDE_PROJECT_DIR"/end.py' };
  const example = { wire: { event: 'SessionEnd', handler }, script, files: { 'end.py': 'print(1)\n' } };
  const { hooks, findings } = await check({ cwd: makeProject(example), rules: ['wiring/not-run'] });
  expect(hooks.find(({ script }) => script === 'end.py')?.status).toBe('cut-short');
  expect(findings.map(({ cause }) => cause)).toContain('missing-program /opt/zonk/bin/python');
});

test('--user is not advised where it was given', () => {
  const fixWith = (project) =>
    notRun.checkUnrunnable({ kind: 'outside', name: '~/.claude/hooks/a.sh' }, {}, project).fix;
  expect(fixWith({})).toContain('--user');
  expect(fixWith({ claudeHome: '/home/ann/.claude' })).not.toContain('--user');
});

test('a check that fails for real and passes as a stub has not broken on a space', async () => {
  const files = { 'package.json': '{ "scripts": { "lint": "exit 1" } }' };
  const script = bash('cd "$CLAUDE_PROJECT_DIR"\nnpm run --silent lint >&2 || exit 2');
  const cwd = makeProject({ wire: { event: 'PostToolUse', matcher: 'Write' }, script, files });
  const { hooks, findings } = await check({ cwd, rules: ['wiring/fragile-path'] });
  expect(hooks[0].refusals).toBeGreaterThan(0);
  expect(findings).toEqual([]);
});

test.each([
  ['/home/ann/shop', '/clones/shop-main', '/home/ann/shop'],
  ['/home/ann/shop', '/clones/workshop', undefined],
])('%s, entered from a clone in %s', (folder, clone, expected) => {
  expect(checkoutIn({ type: 'command', command: `cd ${folder} && make lint` }, clone)?.folder).toBe(expected);
});

test('one command under matchers that meet runs once', async () => {
  const hooks = [{ type: 'command', command: '"$CLAUDE_PROJECT_DIR/.claude/hooks/hook"' }];
  const groups = ['Edit|Write', 'Read|Write'].map((matcher) => ({ matcher, hooks }));
  const files = { '.claude/settings.json': JSON.stringify({ hooks: { PostToolUse: groups } }) };
  expect(await causesOf({ script: bash('true'), files }, 'wiring/duplicate')).toEqual([]);
});
