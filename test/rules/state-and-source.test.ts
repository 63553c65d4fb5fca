import { expect, test } from 'vitest';
import { nodeHook } from '../helpers/in-memory.ts';
import { bash, causesOf, python } from './support.ts';

const PROMPTS = { event: 'UserPromptSubmit' };
const TEXT = 'text=$(jq -r .prompt)';

test.each([
  [
    'a marker',
    python('name = f"/tmp/seen-{os.getpid()}"\nif not os.path.exists(name):\n    open(name, "w").close()'),
    ['warning process id'],
  ],
  ['a scratch file', bash('cat >/tmp/in-$$; jq -r .prompt /tmp/in-$$ >/dev/null'), []],
])('a process id in the name of %s', async (_, script, expected) => {
  expect(await causesOf({ wire: PROMPTS, script }, 'effect/state-lost')).toEqual(expected);
});

test.each([
  [
    'rewrites',
    "fs.writeFileSync('n', String(Number(fs.existsSync('n') ? fs.readFileSync('n', 'utf8') : 0) + 1));",
    ['note no lock'],
  ],
  ['appends to', "fs.existsSync('n'); fs.appendFileSync('n', 'one more call\\n');", []],
])('under fuzz, a hook that %s its count', async (_, body, expected) => {
  const example = { wire: { event: 'PostToolUse', matcher: 'Bash' }, script: nodeHook(body) };
  expect(await causesOf(example, 'effect/state-lost', { inMemory: true, command: 'fuzz', runs: 60 })).toEqual(expected);
});

test.each([
  [
    'SQL',
    bash(`${TEXT}\nsqlite3 ~/a.db "insert into log values ('$text')" 2>/dev/null; true`),
    ['warning pasted into SQL'],
  ],
  ['JSON', bash(`${TEXT}\ncurl -d "{\\"text\\": \\"$text\\"}" http://localhost:9`), ['warning pasted into JSON']],
  [
    'AppleScript',
    python(`subprocess.run(["osascript", "-e", 'display notification "%s"' % event["prompt"]])`),
    ['warning pasted into AppleScript'],
  ],
  [
    'AppleScript, escaped',
    python(`subprocess.run(["osascript", "-e", "display notification " + json.dumps(event["prompt"])])`),
    [],
  ],
  ['JSON, encoded', bash(`curl -d "$(jq -c '{text: .prompt}')" http://localhost:9`), []],
])('a prompt in %s', async (_, script, expected) => {
  expect(await causesOf({ wire: PROMPTS, script }, 'effect/injection')).toEqual(expected);
});

const LOOP = 'while read -r line; do\n  if [[ $line == *zonk* ]]; then seen=1; fi\ndone';
const TEST = 'if [ $seen = 1 ]; then exit 2; fi';
test.each([
  ['behind a pipe', `seen=0\njq -r .prompt | ${LOOP}\n${TEST}`, ['warning subshell']],
  ['that is fed from its end', `seen=0\n${LOOP} < <(jq -r .prompt)\n${TEST}`, []],
  ['under lastpipe', `shopt -s lastpipe\nseen=0\njq -r .prompt | ${LOOP}\n${TEST}`, []],
  ['and again after it', `seen=0\njq -r .prompt | ${LOOP}\nseen=0\n${TEST}`, []],
])('a flag that is set in a loop %s', async (_, body, expected) => {
  expect(await causesOf({ wire: PROMPTS, script: bash(body) }, 'effect/state-lost')).toEqual(expected);
});

test.for([
  ['${CLAUDE_SESSION_ID:-unknown}', ['warning session variable']],
  ['${CLAUDE_SESSION_ID:-$(jq -r .session_id)}', []],
  ['$(jq -r .session_id)', []],
])('a marker that is named after %s', async ([id, causes]) => {
  const script = `#!/bin/bash\nmarker="/tmp/greeted-${id}"\n[ -f "$marker" ] && exit 0\ntouch "$marker"\necho Hello.\n`;
  expect(await causesOf({ wire: { event: 'UserPromptSubmit' }, script }, 'effect/state-lost')).toEqual(causes);
});
