import { expect, test } from 'vitest';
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
