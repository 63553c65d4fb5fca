import { expect, test } from 'vitest';
import { withRepeatsAsNotes } from '../../src/result/repeats.ts';
import { nodeHook } from '../helpers/in-memory.ts';
import { jsonReport, makeProject } from '../helpers/project.ts';
import { bash, causesOf, python } from './support.ts';

const AFTER = { event: 'PostToolUse', matcher: 'Write' };
const STOP = { event: 'Stop' };
const relay = (call) => `const done = run(${call}); if (done.status) console.log(done.stdout);`;

test.each([
  ['advice on stdout', AFTER, "console.log('Remember to update the changelog.');", ['warning stdout']],
  ['a report on stderr', AFTER, "console.error('The licence header is missing here.');", ['warning stderr']],
  ['advice on Stop', STOP, "console.log('Run the tests before you finish.');", ['warning stdout']],
  ['advice after compaction', { event: 'PostCompact' }, "console.log('Always use pnpm.');", ['warning stdout']],
  ['advice under a key of its own', AFTER, "say({ message: 'Please add a test.' });", ['warning stdout']],
  ['a failing linter', AFTER, relay("'eslint', given.file_path"), ['warning failing check']],
  ['a linter of a workspace', AFTER, relay("'pnpm', '-w', 'lint'"), ['warning failing check']],
  ['a failing formatter', AFTER, relay("'prettier', '--write', given.file_path"), []],
  ['progress', AFTER, "console.log('Formatting the file...'); console.log('Formatted one file');", []],
  [
    'progress behind a label',
    AFTER,
    "console.error('Gate: running checks before commit...\\nLint passed, issues mended');",
    [],
  ],
  [
    'a remark in Greek',
    AFTER,
    "if (given.file_path.endsWith('.zonk')) console.log('Λείπει η κεφαλίδα');",
    ['warning stdout'],
  ],
  ['a log in Greek', AFTER, "console.log('Το αρχείο γράφτηκε');", []],
  ['a log in which "run" is a noun', STOP, "console.log('Queue: idle - run is over');", []],
  ['a report as it lets go', STOP, "(event.stop_hook_active ? console.log : refuse)('Two tests are failing');", []],
  ['its own failed push', STOP, "console.error('Archive written, push failed');", []],
  ['a tool that it lacks', AFTER, "console.error('Warning: ruff is not installed, skipping');", []],
  ['stdout where it is heard', { event: 'UserPromptSubmit' }, "console.log('Always use pnpm.');", []],
  ['a log beside a message', STOP, "console.error('Please wait a moment'); say({ systemMessage: 'Done.' });", []],
  ['an event with no reader', { event: 'SessionEnd' }, "console.log('Remember to push.');", []],
])('%s', async (_, wire, body, expected) => {
  expect(await causesOf({ wire, script: nodeHook(body) }, 'answer/unheard', { inMemory: true })).toEqual(expected);
});

test.each([
  ['piped into tail', { command: 'pytest -q 2>&1 | tail -n 5' }, ['warning failing check']],
  ['in the background', { command: 'pytest -q', async: true }, ['warning failing check']],
  ['that holds the agent', { command: 'pytest -q >&2 || exit 2' }, []],
])('a test gate %s', async (_, handler, expected) => {
  expect(await causesOf({ wire: { event: 'TaskCompleted', handler } }, 'answer/unheard')).toEqual(expected);
});

test.each([
  ['a linter', 'eslint .', ['warning exit code']],
  ['a formatter', 'prettier --write .', []],
  [
    'a search for its tool',
    'command -v no-such-linter >/dev/null || { echo "no-such-linter is not installed" >&2; exit 1; }',
    [],
  ],
])('exit 1 after %s', async (_, body, expected) => {
  expect(await causesOf({ wire: STOP, script: bash(body) }, 'answer/does-not-block')).toEqual(expected);
});

test.each([
  ['nothing', 'git worktree add -q --detach ../other', ['error no worktree path']],
  ['its path', 'echo "$CLAUDE_PROJECT_DIR/.claude/worktrees/a"', []],
])('a WorktreeCreate hook that prints %s', async (_, body, expected) => {
  const script = bash(`${body} 2>/dev/null; true`);
  expect(await causesOf({ wire: { event: 'WorktreeCreate' }, script }, 'answer/malformed')).toEqual(expected);
});

test('an answer that process.exit cuts off', async () => {
  const script = nodeHook('process.stdout.write(JSON.stringify(event)); process.exit(0);');
  expect(await causesOf({ wire: { event: 'Stop' }, script }, 'answer/malformed')).toEqual(['warning cut off']);
});

test('the reason for a refusal that the wiring swallows is one finding', async () => {
  const script = bash(`grep -q 'schema.sql' || exit 0\necho 'Please regenerate the client.' >&2\nexit 2`);
  const handler = { command: '"$CLAUDE_PROJECT_DIR"/.claude/hooks/hook || true' };
  expect(await causesOf({ wire: { ...AFTER, handler }, script }, 'answer/')).toEqual(['warning swallowed']);
});

test('advice that is lost in two places is one warning, and --fix mends both', async () => {
  const script = bash(`file=$(jq -r .tool_input.file_path)
if [[ $file == *.sql ]]; then
  echo 'Remember to regenerate the client.'
elif [[ $file == *.proto ]]; then
  echo 'Remember to rebuild the stubs.'
fi`);
  const cwd = makeProject({ wire: AFTER, script });
  const levels = ({ findings }) =>
    findings.flatMap(({ rule, severity }) => (rule === 'answer/unheard' ? severity : []));
  expect(levels(await jsonReport(cwd))).toEqual(['warning', 'note']);
  expect(levels(await jsonReport(cwd, ['--fix']))).toEqual([]);
});

test('of what one hook loses, the failing check is the warning', () => {
  const lost = (id, cause) => ({ id, cause, rule: 'answer/unheard', hook: 'a', severity: 'warning' });
  expect(withRepeatsAsNotes([lost('1', 'stdout'), lost('2', 'failing check')])).toMatchObject([
    { severity: 'note', repeats: '2' },
    { severity: 'warning' },
  ]);
});

const HOLD = 'echo "$out" >&2; exit 2';
test.each([
  ['after || true', `out=$(eslint . 2>&1) || true\nif [ $? -ne 0 ]; then ${HOLD}; fi`, ['warning lost status']],
  ['after local', `f() {\nlocal out=$(eslint .)\n[ $? = 0 ] || { ${HOLD}; }\n}\nf`, ['warning lost status']],
  ['after a pipe', `out=$(eslint . | tail -5)\nrc=$?\nif [ $rc != 0 ]; then ${HOLD}; fi`, ['warning lost status']],
  ['in a pipe', `if ! eslint . | head >/dev/null; then ${HOLD}; fi`, ['warning lost status']],
  ['under pipefail', `set -o pipefail\nout=$(eslint . | tail -5)\nif [ $? -ne 0 ]; then ${HOLD}; fi`, []],
  ['of a grep', `out=$(eslint . || true)\ngrep -q zonk <<<"$out"\nif [ $? -eq 0 ]; then ${HOLD}; fi`, []],
  ['by its output', `if [ -z "$(eslint . | head -1)" ]; then ${HOLD}; fi`, []],
])("a gate that tests its check's status %s", async (_, body, expected) => {
  expect(await causesOf({ wire: STOP, script: bash(body) }, 'answer/unheard')).toEqual(expected);
});

test.each([
  ['eslint . | tail -5', ['warning lost status']],
  ['eslint .', []],
])('a Python gate that runs `%s`', async (command, expected) => {
  const script = python(`done = subprocess.run("${command}", shell=True, capture_output=True)
if done.returncode != 0:
    sys.exit(2)`);
  expect(await causesOf({ wire: STOP, script }, 'answer/unheard')).toEqual(expected);
});

test.each([
  ['an order for the model', "say({ systemMessage: 'Now use the review skill.' });", ['warning systemMessage']],
  [
    'a comment',
    "// Remind Claude of the docs.\nsay({ systemMessage: 'The docs are stale.' });",
    ['warning systemMessage'],
  ],
  ['news for the user', "say({ systemMessage: 'Remember that the docs are stale.' });", []],
  [
    'context beside it',
    "const text = 'Now use the review skill.';\nsay({ systemMessage: text, hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: text } });",
    [],
  ],
])('a systemMessage with %s', async (_, body, expected) => {
  expect(await causesOf({ wire: AFTER, script: nodeHook(body) }, 'answer/unheard', { inMemory: true })).toEqual(
    expected,
  );
});
