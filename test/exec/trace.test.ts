import { describe, expect, test } from 'vitest';
import { discover } from '../../src/discover/discover.ts';
import { runHook } from '../../src/exec/run.ts';
import { withSandbox } from '../../src/exec/sandbox.ts';
import { needsBash } from '../../src/exec/trace/under-bash.ts';
import { packageFile } from '../../src/package-files.ts';
import { findProgram } from '../../src/sandbox/plan/toolchains.ts';
import { modelOf } from '../../src/source/model.ts';
import { makeProject } from '../helpers/project.ts';

const raw = String.raw;
const COMMANDS = ['ls', 'zonk melt', `echo "it's" 'C:\\new' café\nzonk melt *`];
const at = (name) => `"$CLAUDE_PROJECT_DIR"/${name}`;

const BASH = raw`#!/usr/bin/env bash
set -euo pipefail
shopt -s extglob
. "$(dirname "$0")/../../lib.sh"
trap 'echo "left with $?" >&2' EXIT
command=$(jq -r .tool_input.command)
: last word; echo "$_ $#" >&2
false || echo "status $?" >&2
[[ $command =~ ^([a-z]+) ]] && echo "${'$'}{BASH_REMATCH[1]}" >&2
: "${'$'}{LEVEL:=strict}"
words=(a 'b c'); count=0
for word in "${'$'}{words[@]}"; do echo "${'$'}{words[count++]} $word $LEVEL" >&2; done
errors=$( { echo inner >&2; no-such-program; } 2>&1 | wc -l) || true
IFS=: read -r first _ <<<"a:b"; echo "$first $errors $-" | tr -d T >&2
if is_guarded "$command"; then exit 2; fi
`;
const PYTHON = raw`#!/usr/bin/env python3
"""A guard."""
from __future__ import annotations
import atexit, json, re, sys
from dataclasses import dataclass
sys.path.insert(0, __file__.rsplit("/", 3)[0])
from rules import is_guarded

@dataclass
class Call:
    """One call."""
    command: str

atexit.register(print, "left", __name__, __doc__, Call.__doc__, len(sys.argv), file=sys.stderr)
call = Call(json.load(sys.stdin)["tool_input"]["command"])
print([word for word in call.command.split() if word in ("ls", "zonk") or 1 < len(word) < 4], f"{'a' in call.command}")
open("/tmp/unclosed", "w").write("kept")
if is_guarded(call.command):
    sys.exit("No." if "*" in call.command else 2)
`;
const SCRIPT = raw`
const event = JSON.parse(readFileSync(0, 'utf8'))
const { command } = structuredClone(event).tool_input
let count = 0
outer: for (const word of command.split(' ')) if (word === 'ls') continue outer; else count++
switch (command) { case 'ls': console.error(event.tool_input, event.none?.deep.includes('x')); break; default: count++ }
try { event.none.deep } catch (error) { console.error(error.message) }
const table = { ls: 1 }; table[command] ??= 2
console.log(JSON.stringify({ count, table, keys: Object.keys(event), home: 'HOME' in process.env }))
if (isGuarded(command)) process.exit(2)
`;
const JS_RULE = raw`(command) => /zonk\s+melt/.test(command)`;
const tsx = packageFile('node_modules/.bin/tsx');

/** Each hook uses what a tracer might disturb, and refuses `zonk melt` by a pattern. */
const HOOKS = {
  bash: { script: BASH, files: { 'lib.sh': `is_guarded() { grep -qE 'zonk +melt' <<<"$1"; }\n` } },
  sh: {
    script: `#!/bin/sh\nc=$(jq -r .tool_input.command)\necho "$c" >&2\ncase $c in *'zonk melt'*) exit 2 ;; esac\n`,
  },
  'a command string': { command: `jq -r .tool_input.command | grep -q 'zonk melt' && exit 2; exit 0` },
  Python: {
    script: PYTHON,
    files: { 'rules.py': 'import re\ndef is_guarded(text):\n    return re.search(r"zonk\\s+melt", text)\n' },
  },
  'an isolated Python': {
    command: `python3 -I ${at('a.py')}`,
    files: { 'a.py': 'import sys\nsys.exit(2 * ("zonk melt" in sys.stdin.read()))\n' },
  },
  'python -c': { command: `python3 -c 'import sys; sys.exit(2 * ("zonk melt" in sys.stdin.read()))'` },
  'Python in a here-document': {
    script: `#!/bin/bash\nexport CALL=$(cat)\npython3 - <<'END'\nimport os, sys\nsys.exit(2 * ("zonk melt" in os.environ["CALL"]))\nEND\n`,
  },
  CommonJS: {
    command: `node ${at('a.js')}`,
    files: {
      'a.js': `'use strict'\nconst { readFileSync } = require('fs')\nconst isGuarded = require('./b.js')${SCRIPT}`,
      'b.js': `module.exports = ${JS_RULE}`,
    },
  },
  'an ES module': {
    command: `node ${at('a.mjs')}`,
    files: {
      'a.mjs': `import { readFileSync } from 'fs'\nimport isGuarded from './b.mjs'${SCRIPT}`,
      'b.mjs': `export default ${JS_RULE}`,
    },
  },
  TypeScript: {
    command: `${tsx} ${at('a.ts')}`,
    files: {
      'a.ts': `import { readFileSync } from 'fs'\nconst isGuarded: (text: string) => boolean = ${JS_RULE}${SCRIPT}`,
    },
    show: [packageFile('node_modules')],
  },
  'node -e': { command: `node -e 'process.exit(2 * require("fs").readFileSync(0, "utf8").includes("zonk melt"))'` },
};

function answerOf({ execution: { exitCode, stdout, stderr, written } }) {
  return { exitCode, stdout, stderr, written };
}

async function withHook({ script, command, files, show }, use) {
  const wire = { event: 'PreToolUse', matcher: 'Bash', ...(command && { handler: { command } }) };
  const project = discover({ cwd: makeProject({ wire, script, files }) });
  const [hook] = project.hooks;
  const send = (sandbox, command, trace) => {
    const input = { event: 'PreToolUse', fields: { tool_name: 'Bash', tool_input: { command } } };
    return runHook(sandbox.run, project, hook, input, {
      trace,
      underBash: trace && needsBash(hook, modelOf(hook, project)),
    });
  };
  return withSandbox(project, { show }, (sandbox) => use((command, trace = true) => send(sandbox, command, trace)));
}

/** The runtimes that CI does not install are tried where they are on PATH. */
const withBun = { ...HOOKS.TypeScript, command: `bun ${at('a.ts')}` };
const OPTIONAL = findProgram('bun').length > 0 ? [['Bun', withBun]] : [];

test.for([...Object.entries(HOOKS), ...OPTIONAL])(
  '%s answers as it does untraced, and its pattern is seen',
  ([, hook]) =>
    withHook(hook, async (send) => {
      for (const command of COMMANDS) {
        const [plain, traced] = await Promise.all([send(command, false), send(command)]);
        expect(answerOf(traced)).toEqual(answerOf(plain));
        expect(plain.execution.exitCode > 0).toBe(command.includes('zonk'));
        const tests = traced.trace.comparisons.filter(({ written }) => /zonk.+melt/.test(written));
        expect(tests.map(({ result }) => result)).toEqual([command.includes('zonk')]);
      }
    }),
);

describe('a trace of bash', () => {
  const traceOf = async (body, command = 'zonk melt') => {
    const script = `#!/usr/bin/env bash\ninput=$(cat)\nc=$(jq -r .tool_input.command <<<"$input")\n${body}\n`;
    return withHook({ script }, async (send) => (await send(command)).trace);
  };

  test.for([
    [
      'a pipe in an if that is not taken',
      'if echo "$c" | grep -q blip; then :; fi\ntrue',
      [{ subject: 'zonk melt', result: false }],
    ],
    [
      'a program in an if that is not taken',
      'if git log | grep -q blip; then :; fi\ntrue',
      [{ subject: undefined, result: false }],
    ],
    ['a negated one', 'if ! git log | grep -q blip; then :; fi\ntrue', [{ result: false }]],
    ['a substitution', 'if [ "$(git branch --show-current)" = main ]; then :; fi', [{ written: 'main', result: true }]],
    [
      'patterns from a loop',
      'for p in "a*" "z*"; do case $c in $p) : ;; esac; done',
      [
        { written: 'a*', result: false },
        { written: 'z*', result: true },
      ],
    ],
    ['two cases in a row', 'case $c in a) : ;; esac\ncase $c in b) : ;; esac', [{ written: 'a' }, { written: 'b' }]],
    ['a part of a variable', '[[ ${c%% *} == zonk ]]', [{ subject: 'zonk', result: true }]],
    [
      'a filter of jq',
      `jq -e '.tool_input.command | test("^zonk")' <<<"$input"`,
      [{ subject: 'zonk melt', result: true }],
    ],
  ])('has the tests of %s', async ([, body, comparisons]) => {
    expect((await traceOf(body)).comparisons.map((one) => ({ subject: undefined, ...one }))).toMatchObject(comparisons);
  });

  test('has what was read, and a missing program whose complaint is thrown away', async () => {
    const { reads, programs } = await traceOf(
      '[ -f ~/flag ]; cat "$CLAUDE_PROJECT_DIR/a b" ; echo "${ZONK:-}"\nzonklint 2>/dev/null | cat',
    );
    expect(reads.map(({ name }) => name)).toEqual(['payload', '@HOME@/flag', '@PROJECT@/a b', 'ZONK']);
    expect(programs.filter(({ missing }) => missing)).toMatchObject([{ argv: ['zonklint'], line: 5 }]);
  });
});

test('bash shows the unset variables that are not its own, in any case', () =>
  withHook(
    { script: '#!/bin/bash\nfor own in $later; do :; done\necho "$own $tool_file $Mixed_case"\nlater=1\n' },
    async (send) => {
      const { trace } = await send('ls');
      expect(trace.reads.map(({ name }) => name)).toEqual(['tool_file', 'Mixed_case']);
    },
  ));
