import { symlinkSync } from 'node:fs';
import { range } from 'es-toolkit';
import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { discover } from '../../src/discover/discover.ts';
import { executorFor } from '../../src/exec/executor.ts';
import { runHook } from '../../src/exec/run.ts';
import { warmStartOf } from '../../src/exec/warm/start.ts';
import { packageFile } from '../../src/package-files.ts';
import { findProgram } from '../../src/sandbox/plan/toolchains.ts';
import { modelOf } from '../../src/source/model.ts';
import { jsonReport, makeProject, scratchFolder, writeFiles } from '../helpers/project.ts';
import { ALL_BACKENDS, sandboxFor } from '../helpers/sandbox.ts';

const COMMANDS = ['ls', 'wipe "é"\nls', 'pwd', 'wipe', 'crash', 'ls -l'];
const TSX = packageFile('node_modules/.bin/tsx');

const HOOKS = {
  Python: {
    run: 'python3',
    'guard.py': `import json, sys
from rules import seen
command = json.load(sys.stdin)["tool_input"]["command"]
seen.append(command)
assert command != "crash"
if __name__ == "__main__" and "wipe" in command:
    print(seen, file=sys.stderr)
    sys.exit(2)
`,
    'rules.py': 'seen = []\n',
  },
  'Python that needs no fork': {
    run: 'python3',
    'guard.py': `import json, os, sys
command = json.load(sys.stdin)["tool_input"]["command"]
print(os.environ.get("SEEN"), "left" in globals(), sys.path.count("lib"), os.path.basename(os.getcwd()) == "tmp")
os.environ["SEEN"] = left = "yes"
sys.path.append("lib")
os.chdir("/tmp")
assert command != "crash"
sys.stdout.close()
sys.exit(command if "wipe" in command else None)
`,
  },
  'Python that changes a library': {
    run: 'python3',
    'guard.py': `import json, os
json.runs = getattr(json, "runs", 0) + 1
print(json.runs, flush=True)
os._exit(2)
`,
  },
  bash: {
    run: 'bash',
    'guard.sh': `set -euo pipefail
command=$(cat | jq -c .tool_input | jq -r .command)
[[ $command != crash ]]
[[ $command == *wipe* ]] || exit 0
jq -n --arg why "$command" '{decision: "block", reason: $why}'
echo "$PWD" >&2
`,
  },
  CommonJS: {
    run: 'node',
    'guard.js': `const seen = require('./rules.js');
setTimeout(() => process.exit(9), 60000);
function main(text) {
  const { command } = JSON.parse(text).tool_input;
  seen.push(command);
  if (command === 'crash') throw new Error('crash');
  try {
    if (command.includes('wipe')) console.error(seen, require('path').basename(__filename));
    process.exit(command.includes('wipe') ? 2 : 0);
  } catch {
    console.log('caught');
    process.exit(1);
  }
}
let text = '';
if (require.main === module) process.stdin.on('data', (chunk) => (text += chunk)).on('end', () => main(text));
`,
    'rules.js': 'module.exports = [];\n',
  },
  'an ES module': {
    run: 'node',
    'guard.mjs': `import { stdin } from 'node:process';
import { seen } from './rules.mjs';
for await (const chunk of stdin) seen.push(chunk);
const { command } = JSON.parse(Buffer.concat(seen)).tool_input;
if (command.includes('wipe')) process.stdout.write(JSON.stringify({ decision: 'block', reason: import.meta.url.slice(-9) }));
`,
    'rules.mjs': 'export const seen = [];\n',
  },
  TypeScript: {
    run: 'tsx',
    'guard.ts': `import { readFileSync } from 'node:fs';
const { command }: { command: string } = JSON.parse(readFileSync(0, 'utf8')).tool_input;
if (command.includes('wipe')) process.exitCode = 2;
`,
  },
};

async function bench({ run, ...files }, backend, jobs) {
  const command = `${run} "$CLAUDE_PROJECT_DIR"/${Object.keys(files)[0]}`;
  const project = discover({ cwd: makeProject({ wire: { event: 'PreToolUse', handler: { command } }, files }) });
  const sandbox = await sandboxFor(project.root, {
    backend,
    ...(jobs && { jobs }),
    show: [packageFile('node_modules')],
  });
  const cold = (launch) => sandbox.run({ ...launch, pathFolders: [TSX.replace(/\/tsx$/, '')] });
  const [hook] = project.hooks;
  const inputOf = (text) => ({ event: 'PreToolUse', fields: { tool_name: 'Bash', tool_input: { command: text } } });
  const send = async (text, options, scene) =>
    (await runHook(cold, project, hook, { ...inputOf(text), scene }, options)).execution;
  const executor = executorFor(sandbox, project, hook, true);
  return {
    send,
    execute: (text) => executor.run(inputOf(text)),
    warm: await warmStartOf(hook, modelOf(hook, project)),
  };
}

describe.each(ALL_BACKENDS.slice(-2))('under %s', (backend) => {
  test.each(Object.entries(HOOKS))('%s answers warm as it does cold', async (_, hook) => {
    const { send, warm } = await bench(hook, backend);
    for (const command of COMMANDS) {
      const real = await send(command);
      const expected = {
        exitCode: real.exitCode,
        stdout: real.stdout,
        ...(real.exitCode !== 1 && { stderr: real.stderr }),
      };
      expect(await send(command, { warm })).toMatchObject({ ...expected, warm: true });
    }
  });
});

test.each([
  {
    run: 'node',
    'guard.js': "console.log(require(require('path').join(__dirname, 'mode.js')))",
    'mode.js': "module.exports = [process.env.MODE ?? 'unset', process.cwd().endsWith('/lib')].join(' ')",
  },
  {
    run: 'node',
    'guard.js': "console.log(process.env.MODE ?? 'unset', require('path').basename(process.cwd()) === 'lib')",
  },
  {
    run: 'python3',
    'guard.py': 'import os\nprint(os.getenv("MODE", "unset"), str(os.getcwd().endswith("/lib")).lower())',
  },
])('a warm $run has the variables and the folder of each scene, and of no earlier one', async (hook) => {
  const { send, warm } = await bench(hook, undefined, 1);
  for (const scene of [{ env: { MODE: 'strict' }, cwd: 'lib' }, {}, { env: { MODE: 'lax' } }, {}]) {
    const stdout = `${scene.env?.MODE ?? 'unset'} ${scene.cwd === 'lib'}\n`;
    expect(await send('ls', { warm }, scene)).toMatchObject({ stdout, warm: true });
  }
});

const JQ_CALLS = [
  `jq -r '.a // empty'`,
  'jq .a',
  'jq -c .',
  'jq .',
  'jq -e .a',
  `jq -er '.a[]?'`,
  `jq -r '.a | ascii_downcase # a comment'`,
  `jq -r 'def f: .a; first(f, 1), try error("x") catch .'`,
  'jq -Rs .',
  'jq -s length',
  'jq -r input_line_number',
  `jq -r '.a, error("late")'`,
  `jq '.a |'`,
  `jq --arg v $'x\\n"é' --argjson n 1.50 '[$v, $n, .a]'`,
  `jq -n --argjson n '{' '$n'`,
  `{ jq -nr '"", 1'; cat; }`,
  `X=1 jq -r env.X`,
  `{ jq -r .a & jq -n 1 >/dev/null; wait; } </dev/null`,
];
const JQ_INPUTS = [
  '{"a":"É\\n\\n"}',
  '{"a":[1,null]}',
  '{"a":null}',
  '{"a":"x\\u0000y"}',
  '{"a":1e1000} 2',
  '{"a"',
  '',
];

test('a jq that is kept up answers as a new one does', async () => {
  const inputs = [...JQ_INPUTS.map((text) => `printf %s '${text}'`), `printf '"a\\0b"'`, `printf '{"a":"%40000s"}' x`];
  const lines = JQ_CALLS.flatMap((call, index) =>
    inputs.slice(0, index < 5 ? undefined : 2).map((input) => `${input} | ${call}`),
  );
  const sandbox = await sandboxFor(makeProject({ files: {} }));
  for (const line of lines) {
    const launch = { argv: ['bash', '-c', line], timeoutMs: 60_000 };
    const [{ exitCode, stdout, stderr }, warm] = await Promise.all([
      sandbox.run(launch),
      sandbox.run({ ...launch, warm: { language: 'shell' } }),
    ]);
    expect(warm, line).toMatchObject({ exitCode, stdout, stderr, warm: true });
  }
});

test('jq is started once for each filter', async () => {
  const [real] = findProgram('jq');
  const root = makeProject({ files: { 'bin/jq': `#!/bin/sh\nsay started </dev/null\nexec ${real} "$@"\n` } });
  const sandbox = await sandboxFor(root, { jobs: 1 });
  const launch = {
    argv: ['bash', '-c', 'jq .a'],
    pathFolders: ['@PROJECT@/bin'],
    timeoutMs: 60_000,
    warm: { language: 'shell' },
  };
  await sandbox.run({ ...launch, stdin: '{}' });
  expect(await sandbox.run({ ...launch, stdin: '{"a":7}' })).toMatchObject({ stdout: '7\n', calls: [], warm: true });
});

test('in a batch of warm runs, each write belongs to its own run', async () => {
  const sandbox = await sandboxFor(makeProject({ files: {} }), { jobs: 1 });
  const launch = {
    argv: ['sh', '-c', 'read -r n; ls made 2>/dev/null; [ "$n" != 5 ] || : >made'],
    timeoutMs: 60_000,
    warm: { language: 'shell' },
  };
  const runs = await Promise.all(range(20).map((n) => sandbox.run({ ...launch, stdin: `${n}\n` })));
  expect(runs.map(({ stdout, written }) => stdout + written.length)).toEqual(
    range(20).map((n) => (n === 5 ? '1' : '0')),
  );
});

test('a hook that answers differently warm goes back to cold starts, and no warm answer counts', async () => {
  const source = "globalThis.runs = `${globalThis.runs ?? ''}I`; console.log(globalThis.runs);\n";
  const { execute } = await bench({ run: 'node', 'guard.js': source });
  for (const command of COMMANDS) expect((await execute(command)).execution).toMatchObject({ stdout: 'I\n' });
});

test.runIf(process.platform === 'linux')('what only a warm run comes to is not counted as reached', async () => {
  const script = `#!/bin/bash\ntext=$(cat /dev/stdin 2>/dev/null)\n[[ $text ]] || exit 0\necho 'Heard.'\n`;
  const { hooks } = await check({ cwd: makeProject({ wire: { event: 'UserPromptSubmit' }, script }), asItIs: true });
  expect(hooks[0].coverage.files[0].missed).toEqual([4]);
});

test('a hook that hangs warm is started cold', async () => {
  const source = 'import os, stat, time\nif stat.S_ISREG(os.fstat(0).st_mode): time.sleep(600)\nprint("cold")\n';
  const { send, warm } = await bench({ run: 'python3', 'guard.py': source });
  expect(await send('ls', { warm })).toMatchObject({ stdout: 'cold\n' });
});

test('a pyenv shim is asked once, and then passed by', async () => {
  const [python] = findProgram('python3', ['/usr/bin']).slice(-1);
  const pyenv = scratchFolder();
  writeFiles(pyenv, {
    'shims/python3': `#!/bin/sh\nsay shim\nexec '${pyenv}/versions/3/bin/python3' "$@"\n`,
    'versions/3/bin/.keep': '',
  });
  symlinkSync(python, `${pyenv}/versions/3/bin/python3`);
  const root = makeProject({ wire: { event: 'SessionStart' }, script: '#!/usr/bin/env python3\nprint("hi")\n' });
  const { hooks } = await jsonReport(root, [], {
    env: { PATH: `${pyenv}/shims:${process.env.PATH}`, PYENV_ROOT: pyenv },
  });
  expect(hooks).toMatchObject([{ status: 'checked', effects: { called: [] } }]);
});
