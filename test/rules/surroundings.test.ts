import { expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { makeProject } from '../helpers/project.ts';
import { isLinux } from '../helpers/sandbox.ts';
import { bash, causesOf, python, verdictsOf } from './support.ts';

const START = { event: 'SessionStart', matcher: 'startup' };
const STOP = { event: 'Stop' };
const WRITES = { event: 'PostToolUse', matcher: 'Write' };
const strict = (body) => bash(`set -euo pipefail\n${body}`);
const once = (body) => bash(`grep -q '"stop_hook_active":true' && exit 0\n${body}`);
const files = { '.gitignore': 'mine.json\n' };

test.runIf(isLinux).each([
  ['the stat of macOS', strict('echo $((1 + $(stat -f %m .gitignore)))'), 'warning'],
  ['a library of Windows', python('import ctypes\nctypes.windll.user32.MessageBeep(0)'), 'warning'],
  ['a newer Python', python('from itertools import not_yet_written'), 'note'],
  ['a branch that was not fetched', strict('git diff origin/release'), 'note'],
  [
    'a remote, in Python',
    python('subprocess.run(["git", "log", "origin/x"], check=True, capture_output=True)'),
    'note',
  ],
  ["a variable of the user's", strict('echo "$SQUAD_NAME"'), 'warning'],
  ['the same in Python', python('print(os.environ["SQUAD_NAME"])'), 'warning'],
  ['a misspelled variable', strict('SQUAD_NAME=red\necho "$SQAUD_NAME"'), 'error'],
  ['a field that never comes', python('print(event["SQUAD_NAME"])'), 'error'],
  ['an ignored file', python('open("mine.json")'), 'warning'],
  ['a file in HOME', python('open(os.path.expanduser("~/mine.txt"))'), 'warning'],
  ['a file that should be in the repository', python('open("ours.json")'), 'error'],
])('a crash for lack of %s', async (_, script, severity) => {
  expect(await verdictsOf({ wire: START, script, files }, 'input/crash')).toEqual([`${severity} input/crash`]);
});

test.each([
  ['git lacks a branch', STOP, strict('git diff origin/release'), []],
  [
    'a filter finds nothing in its output',
    WRITES,
    strict('log=$(eslint .) || { echo "Lint:"; echo "$log" | grep ^hint; }'),
    [],
  ],
  ['it wrote no report', STOP, once('jest >/dev/null || { cat /tmp/report.xml >&2; exit 2; }'), []],
  ['its report would be on stderr', STOP, once('cargo check || exit 2'), []],
  ['it would print nothing before the JSON', STOP, once(`go vet || echo '{"decision":"block","reason":"No."}'`), []],
  [
    'it would print before the JSON',
    STOP,
    once(`eslint . || echo '{"decision":"block","reason":"No."}'`),
    ['error text before'],
  ],
  ['its report is dropped', STOP, once('eslint . || { echo "Lint failed" >&2; exit 2; }'), ['warning report']],
  ['its report is passed on', STOP, once('eslint . >&2 || { echo "Lint failed" >&2; exit 2; }'), []],
])('the answer of a hook whose program fails, where %s', async (_, wire, script, expected) => {
  expect(await causesOf({ wire, script }, 'answer/')).toEqual(expected);
});

test('a hook does not loop because a stub was given its test of stop_hook_active', async () => {
  const script =
    bash(`[ "$(poetry run python -c 'import json; print(json.load(open(0))["stop_hook_active"])')" = True ] && exit 0
poetry run pytest >&2 || exit 2`);
  expect(await causesOf({ wire: STOP, script }, 'loop/')).toEqual([]);
});

test('JSON that only a quote in a file name breaks is a note', async () => {
  const script = bash(`printf '{"systemMessage":"Saved %s"}' "$(jq -r .tool_input.file_path)"`);
  expect(await causesOf({ wire: WRITES, script }, 'answer/malformed')).toEqual(['note does not parse']);
});

test.each([
  ['starts it', '/Users/kim/bin/tidy . 2>/dev/null || true', ['warning home']],
  ['looks for it first', '[ -x /Users/kim/bin/tidy ] || exit 0', []],
])("a hook that names a program in one person's home and %s", async (_, body, expected) => {
  expect(await causesOf({ wire: START, script: bash(body) }, 'wiring/fragile-path')).toEqual(expected);
});

const wired = (command) => ({ ...START, handler: { command } });
const SUBMODULE = { '.gitmodules': '[submodule "kit"]\n\tpath = kit\n\turl = ../kit\n' };

test.each([
  ['a script that git ignores', wired('sh "$CLAUDE_PROJECT_DIR"/mine.sh'), undefined, 'warning'],
  ['a script of a submodule', wired('sh "$CLAUDE_PROJECT_DIR"/kit/start.sh'), undefined, 'note'],
  ['a script that is gone', wired('sh "$CLAUDE_PROJECT_DIR"/ours.sh'), undefined, 'error'],
  ['a script beside $0', wired('sh "$(dirname "$0")/../../.claude/hooks/hook"'), bash('true'), 'error'],
  ['a library that git ignores', START, strict('source "$CLAUDE_PROJECT_DIR/mine.sh"'), 'warning'],
  ['a module that git ignores', START, python('import _mine'), 'warning'],
])('a hook that needs %s', async (_, wire, script, severity) => {
  const example = { wire, script, files: { ...SUBMODULE, '.gitignore': 'mine.sh\n_mine.py\n' } };
  expect(await verdictsOf(example, 'wiring/cannot-start')).toEqual([`${severity} wiring/cannot-start`]);
});

test.each([
  ['only warns on request', '[ "${GUARD_MODE:-}" = soft ] && exit 0\nexit 2', []],
  [
    'refuses on request, in vain',
    '[ "${GUARD_MODE:-}" = hard ] && exit 1\nexit 0',
    ['error exit 0', 'error exit code'],
  ],
])('a guard that %s', async (_, ending, expected) => {
  const script = bash(`grep -q mkfs || exit 0\necho 'Blocked: leave the disks alone.' >&2\n${ending}`);
  const found = await causesOf({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script }, 'answer/does-not-block');
  expect(found.sort()).toEqual(expected);
});

test.runIf(isLinux).each([
  ['until a marker that it names is made', '[ -f .seen ] && exit 0\necho "Look, then touch .seen" >&2', 'note'],
  ['whatever a file that it names says', '[ -f .seen ] && echo again >&2\necho "Look at .seen" >&2', 'error'],
  ['on request', '[ "${KEEP_AT_IT:-}" = yes ] || exit 0\necho "Go on." >&2', 'warning'],
  [
    'unless the stat of macOS finds its stamp new',
    '[ "$(stat -f %m /tmp/stamp 2>/dev/null)" = "$(date +%s)" ] && exit 0\necho x >/tmp/stamp\necho "Go on." >&2',
    'warning',
  ],
])('a hook that holds the agent %s', async (_, body, severity) => {
  expect(await causesOf({ wire: STOP, script: bash(`${body}\nexit 2`) }, 'loop/')).toEqual([`${severity} holds`]);
});

test.each([
  ['on a drive of Windows', 'cat >>"C:\\notes\\calls.log"'],
  [
    'that a file of our making names',
    'log=$(jq -r .log ~/zonk.json) && [ "$log" != null ] && echo call >>"$log"; true',
  ],
])('a log %s is not taken for one in the working folder', async (_, body) => {
  expect(await causesOf({ wire: WRITES, script: bash(body) }, 'wiring/fragile-path')).toEqual([]);
});

test.each([
  ['/home/kim/.local/bin/tidy --hook', [/looked up on PATH/]],
  ['python3 /Users/kim/tools/notify.py', [/into the project/]],
  ['python3 ~/tools/notify.py', []],
  ['/opt/tools/tidy', []],
])("shared wiring that starts %s, and one person's home", async (command, fixes) => {
  const { findings } = await check({ cwd: makeProject({ wire: wired(command) }), rules: ['wiring/fragile-path'] });
  expect(findings).toMatchObject(fixes.map((fix) => ({ cause: 'home', fix: expect.stringMatching(fix) })));
});
