import { expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { makeProject } from '../helpers/project.ts';

const BASH = { event: 'PreToolUse', matcher: 'Bash' };
const EDIT = { event: 'PreToolUse', matcher: 'Edit' };
const COMMAND = '$(jq -r .tool_input.command)';
const FILE = '$(jq -r .tool_input.file_path)';

/** Its author meant `exit 2`. */
const guard = (text, glob = '*zonk*') =>
  `#!/bin/bash\ntext=${text}\n[[ $text == ${glob} ]] || exit 0\necho "BLOCKED: not that" >&2\nexit 1\n`;

const FAULTS = {
  'a permission rule as the matcher': ['wiring/never-fires', { ...BASH, matcher: 'Bash(zonk *)' }, guard(COMMAND)],
  'a matcher in lower case': ['wiring/never-fires', { ...BASH, matcher: 'bash' }, guard(COMMAND)],
  'a list in its if': ['wiring/never-fires', { ...BASH, handler: { if: 'Bash(a *)|Bash(b *)' } }, guard(COMMAND)],
  'a mistaken variable for the project': [
    'wiring/cannot-start',
    { ...BASH, handler: { command: 'bash "$CLAUDE_PROJECT_ROOT/.claude/hooks/hook"' } },
    guard(COMMAND),
  ],
  'the folder of $0': [
    'wiring/cannot-start',
    { ...BASH, handler: { command: 'bash "$(dirname "$0")/../../.claude/hooks/hook"' } },
    guard(COMMAND),
  ],
  'a script that lies among the hooks': [
    'wiring/cannot-start',
    { ...BASH, handler: { command: 'tools/hook' } },
    guard(COMMAND),
  ],
  'JSON in an argument that the echo of sh would garble': [
    'input/phantom',
    EDIT,
    '#!/bin/sh\ntext=$(echo "$1" | jq -r .file_path)\ncase $text in *.zonk) ;; *) exit 0 ;; esac\necho "BLOCKED: not that" >&2\nexit 1\n',
  ],
  'a variable that is never set': ['input/phantom', BASH, guard('$CLAUDE_TOOL_INPUT')],
  'a loop over such a variable': [
    'input/phantom',
    EDIT,
    '#!/bin/bash\nfor file in $CLAUDE_FILE_PATHS; do\n[[ $file == *.zonk ]] || continue\necho "BLOCKED: not that" >&2\nexit 1\ndone\n',
  ],
  'a field of another name': ['input/phantom', { event: 'UserPromptSubmit' }, guard('$(jq -r .user_prompt)')],
  'an argument': ['input/phantom', EDIT, guard('$1', '*.zonk')],
  'an argument with JSON in it': ['input/phantom', EDIT, guard('$(echo "$1" | jq -r .file_path)', '*.zonk')],
  'a relative path': ['input/phantom', EDIT, guard(FILE, 'zonk/*')],
  'stdin by its name': ['input/crash', BASH, guard('$(jq -r .tool_input.command </dev/stdin)')],
};

test.for(Object.entries(FAULTS))('the fault behind %s is found in the same run', async ([, [rule, wire, script]]) => {
  const { findings, hooks } = await check({ cwd: makeProject({ wire, script }) });
  expect(findings.filter(({ severity }) => severity === 'error').map((one) => one.rule)).toEqual([rule]);
  expect(findings.filter((one) => one.rule === 'answer/does-not-block')).toMatchObject([
    { severity: 'warning', line: 5, assumed: true, message: expect.stringContaining(`once ${rule} is mended`) },
  ]);
  expect(findings.filter(({ assumed, mend }) => assumed && mend)).toEqual([]);
  expect(findings.map((one) => one.rule)).not.toContain('guard/unexercised');
  expect(hooks.find(({ wiring }) => wiring)).toMatchObject({ status: 'cut-short', refusals: 0 });
});

test('a field that the event has at another depth is supplied where the hook looks', async () => {
  const script = `#!/bin/bash\n[[ ${FILE} == *.zonk ]] || exit 0\ntouch /tmp/zonked\n`;
  const { hooks } = await check({ cwd: makeProject({ wire: { event: 'FileChanged' }, script }) });
  expect(hooks[0]).toMatchObject({ status: 'cut-short', coverage: { files: [{ missed: [] }] } });
});

test('a list of files that no payload has is found, and supplied', async () => {
  const script = `#!/usr/bin/env node
const { files = [] } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
if (files.some((file) => file.endsWith('.zonk'))) {
  console.error('BLOCKED: not that');
  process.exit(1);
}
`;
  const { findings } = await check({ cwd: makeProject({ wire: EDIT, script }) });
  expect(findings.filter(({ severity }) => severity !== 'note')).toMatchObject([
    { rule: 'input/phantom', cause: 'files', severity: 'error' },
    { rule: 'answer/does-not-block' },
  ]);
});

const HANDLER = { type: 'command', command: '"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard' };

function projectWith(settings) {
  return makeProject({
    files: { '.claude/settings.json': JSON.stringify(settings), '.claude/hooks/guard': guard(COMMAND) },
  });
}

test.for([
  ['stands outside a list of hooks', { matcher: 'Bash', ...HANDLER }],
  ['has a timeout in quotes', { matcher: 'Bash', hooks: [{ ...HANDLER, timeout: '5' }] }],
])('a handler that %s is tried as if the client loaded it', async ([, group]) => {
  const { findings } = await check({ cwd: projectWith({ hooks: { PreToolUse: [group] } }) });
  expect(findings.filter(({ severity }) => severity !== 'note')).toMatchObject([
    { rule: 'answer/does-not-block', message: expect.stringContaining('once wiring/invalid is mended') },
    { rule: 'wiring/invalid', severity: 'error' },
  ]);
});

test('a hook that is switched off on purpose is not run', async () => {
  const cwd = projectWith({ disableAllHooks: true, hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [HANDLER] }] } });
  expect((await check({ cwd })).hooks).toMatchObject([{ status: 'not-run', runs: 0 }]);
});

test("the script is found after a cd into one person's checkout of another name", async () => {
  const handler = { command: 'cd /e/someone/clone && bash .claude/hooks/hook' };
  const { findings } = await check({ cwd: makeProject({ wire: { ...BASH, handler }, script: guard(COMMAND) }) });
  expect(findings.filter(({ severity }) => severity !== 'note').map(({ cause }) => cause)).toEqual([
    'exit code',
    'checkout',
  ]);
});

test.for([
  ['input/phantom', '$CLAUDE_TOOL_INPUT'],
  ['input/crash', '$(jq -r .tool_input.command </dev/stdin)'],
])('three faults in a row are all found, with %s between', async ([between, text]) => {
  const wire = { ...BASH, matcher: 'Bash(zonk *)' };
  const { findings } = await check({ cwd: makeProject({ wire, script: guard(text) }) });
  const faults = findings.filter(({ severity }) => severity !== 'note').map(({ rule }) => rule);
  expect(faults.sort()).toEqual(['answer/does-not-block', between, 'wiring/never-fires']);
});

test('a hook that is sound behind its fault gets no other finding, and counts as refusing nothing', async () => {
  const script = guard('$CLAUDE_TOOL_INPUT').replace('exit 1', 'exit 2');
  const { findings, hooks } = await check({ cwd: makeProject({ wire: BASH, script }) });
  expect(findings.filter(({ severity }) => severity !== 'note').map(({ rule }) => rule)).toEqual(['input/phantom']);
  expect(hooks[0]).toMatchObject({ refusals: 0, coverage: { decisions: { reached: 1, total: 1 } } });
});

test('a hook that executes what it is supplied gets nothing but canaries', async () => {
  const script = '#!/bin/bash\neval "echo $CLAUDE_COMMAND"\n';
  const sent = [];
  const onRun = (_, { input, execution }) => execution.stdout.trim() && sent.push(input.fields.tool_input?.command);
  await check({ cwd: makeProject({ wire: BASH, script }), onRun });
  expect(sent.length).toBeGreaterThan(0);
  expect(sent.filter((command) => !/^(echo|say canary)\b/.test(command ?? 'echo'))).toEqual([]);
});

const PYTHON = `import json, sys
if "zonk" in json.load(sys.stdin)["tool_input"]["command"]:
    print("BLOCKED: not that", file=sys.stderr)
    sys.exit(1)
`;
const TYPESCRIPT = {
  'hook.ts': `import { readFileSync } from 'node:fs';
import { WORD } from './word';
const command: string = JSON.parse(readFileSync(0, 'utf8')).tool_input.command;
if (command.includes(WORD)) {
  console.error('BLOCKED: not that');
  process.exit(1);
}
`,
  'word.ts': `export const WORD: string = 'zonk';\n`,
};

test.for([
  ['hatch', 'hatch run python "$CLAUDE_PROJECT_DIR/hook.py"', { 'hook.py': PYTHON }],
  ['python3.99', 'python3.99 "$CLAUDE_PROJECT_DIR/hook.py"', { 'hook.py': PYTHON }],
  ['ts-node', 'ts-node "$CLAUDE_PROJECT_DIR/hook.ts"', TYPESCRIPT],
  ['npx', 'npx ts-node "$CLAUDE_PROJECT_DIR/hook.ts"', TYPESCRIPT],
  ['tsx', '"$CLAUDE_PROJECT_DIR/node_modules/.bin/tsx" "$CLAUDE_PROJECT_DIR/hook.ts"', TYPESCRIPT],
])('a stand-in starts the script where %s cannot', async ([launcher, command, files]) => {
  const { findings, hooks } = await check({ cwd: makeProject({ wire: { ...BASH, handler: { command } }, files }) });
  expect(hooks[0]).toMatchObject({ status: 'cut-short', why: `${launcher} cannot start it here, so a stand-in did` });
  expect(findings.filter(({ severity }) => severity !== 'note')).toMatchObject([
    { rule: 'answer/does-not-block', severity: 'warning', file: expect.stringMatching(/^hook\./) },
  ]);
});

test('a script that the stand-in cannot read is not blamed', async () => {
  const wire = { ...BASH, handler: { command: 'python3.99 "$CLAUDE_PROJECT_DIR/hook.py"' } };
  const { findings } = await check({ cwd: makeProject({ wire, files: { 'hook.py': 'later syntax of Python\n' } }) });
  expect(findings.filter(({ severity }) => severity !== 'note')).toEqual([]);
});

test.each([
  [
    'a command string that needs bash',
    { event: 'SessionStart', handler: { command: 'names=(a b); echo "${names[1]}"' } },
  ],
  [
    'a matcher that its event never has',
    { event: 'SessionStart', matcher: 'auto', handler: { command: 'echo Hello' } },
  ],
])('a hook is tried behind %s', async (_, wire) => {
  const { hooks } = await check({ cwd: makeProject({ wire }) });
  expect(hooks[0].coverage.decisions).toEqual({ reached: 1, total: 1 });
});

test("a hook that waits for another agent's tool gets it past the matcher", async () => {
  const script = `#!/usr/bin/env node
const event = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
if (event.tool_name === 'run_bash' && /zonk/.test(event.tool_input.command)) {
  console.error('BLOCKED: not that');
  process.exit(1);
}
`;
  const { findings } = await check({ cwd: makeProject({ wire: BASH, script }) });
  expect(findings.filter(({ rule }) => rule === 'answer/does-not-block')).toMatchObject([{ assumed: true }]);
});

test('a hook whose every payload the echo of sh garbles is tried under bash', async () => {
  const script = `#!/bin/sh
input=$(cat)
name=$(echo "$input" | jq -r .tool_input.file_path)
case $name in *.zonk) echo '{"additionalContext": "Rebuild it."}' ;; esac
`;
  const { findings } = await check({ cwd: makeProject({ wire: { event: 'PostToolUse', matcher: 'Edit' }, script }) });
  expect(findings.filter(({ rule }) => rule === 'answer/ignored')).toMatchObject([{ assumed: true }]);
});

test('a command string that needs bash and a variable that is never set gets both', async () => {
  const command = `name=$(echo "$TOOL_INPUT" | jq -r .file_path); if [[ $name == *.zonk ]]; then zonkfmt "$name" 2>/dev/null; fi`;
  const wire = { event: 'PostToolUse', matcher: 'Edit', handler: { command } };
  const { hooks } = await check({ cwd: makeProject({ wire }) });
  expect(hooks[0].coverage.sites).toContainEqual(expect.objectContaining({ kind: 'starts' }));
});

test("the file that another hook has noted is one that meets this hook's tests", async () => {
  const handler = (name) => [{ hooks: [{ type: 'command', command: `bash "$CLAUDE_PROJECT_DIR"/${name}` }] }];
  const hooks = { PostToolUse: [{ matcher: 'Edit', ...handler('note.sh')[0] }], Stop: handler('gate.sh') };
  const files = {
    '.claude/settings.json': JSON.stringify({ hooks }),
    'note.sh': 'jq -r .tool_input.file_path | base64 -w0 >>/tmp/edited-files\n',
    'gate.sh':
      '[ -f /tmp/edited-files ] || exit 0\nname=$(base64 -d /tmp/edited-files)\n[[ $name == */zonk/* ]] && exit 2\nexit 0\n',
  };
  const report = await check({ cwd: makeProject({ files }), rules: [] });
  expect(report.hooks.find(({ event }) => event === 'Stop').refusals).toBeGreaterThan(0);
});

const ABSENT = '/opt/zonkbrew/bin';
const BY_PATH = {
  'in the command': { handler: { command: `${ABSENT}/bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/hook` } },
  'in the first line': { script: guard(COMMAND).replace('/bin/bash', `${ABSENT}/bash`) },
  'in the script': { script: guard(COMMAND.replace('jq', `${ABSENT}/jq`)) },
};

test.for(Object.entries(BY_PATH))('a program at a path that is not here, %s, is taken from PATH', async ([, how]) => {
  const { handler, script = guard(COMMAND) } = how;
  const { findings, hooks } = await check({ cwd: makeProject({ wire: { ...BASH, handler }, script }) });
  expect(findings.filter(({ rule }) => rule === 'answer/does-not-block')).toMatchObject([{ severity: 'warning' }]);
  expect(hooks[0].why).toContain(`this machine lacks ${ABSENT}/`);
});

test('a script whose interpreter is missing is not said to be missing itself', async () => {
  const { hooks } = await check({ cwd: makeProject({ wire: BASH, script: '#!/usr/lib/zonksh\nexit 0\n' }) });
  expect(hooks[0]).toMatchObject({ status: 'not-run', why: 'this machine lacks /usr/lib/zonksh' });
});
