import { expect, test } from 'vitest';
import { bash, causesOf, findingsOf } from './support.ts';

const AFTER_EDIT = { event: 'PostToolUse', matcher: 'Edit' };

test('a check that fails under set -e is found, though this machine lacks it', async () => {
  const script = bash('set -e\nreport=$(zonk lint 2>&1)\nif [ $? != 0 ]; then echo "$report" >&2; exit 2; fi');
  expect(await findingsOf({ wire: AFTER_EDIT, script }, 'input/crash')).toMatchObject([
    { message: expect.stringContaining('When its check fails, the hook exits 1') },
  ]);
});

test('what a linter could not mend is unheard only if the hook speaks of it', async () => {
  const lost = (after) =>
    causesOf({ wire: AFTER_EDIT, script: bash(`npx eslint --fix . || ${after}`) }, 'answer/unheard');
  expect(await lost('echo "There are problems that it could not fix."')).toEqual(['warning stdout']);
  expect(await lost('true')).toEqual([]);
});

test('a package that is not installed is no lost reason', async () => {
  const script = `#!/usr/bin/env node
try {
  require('node:child_process').execFileSync('node', ['node_modules/zonk/bin/zonk.js'], { stdio: 'pipe' });
} catch ({ stdout }) {
  process.stderr.write(stdout);
  process.exit(2);
}
`;
  expect(await causesOf({ wire: AFTER_EDIT, script }, 'answer/no-reason')).toEqual([]);
});

test('a package that the hook does without is named', async () => {
  const script = "#!/usr/bin/env node\ntry {\n  require('zonk').run();\n} catch {}\n";
  expect(await causesOf({ wire: AFTER_EDIT, script }, 'wiring/not-run')).toEqual(['note missing-program zonk']);
});

test('jq that makes an answer does not read stdin', async () => {
  const script = bash(`name=$(jq -r .tool_input.file_path)\njq -Rn --arg name "$name" '{systemMessage: $name}'`);
  expect(await causesOf({ wire: AFTER_EDIT, script }, 'input/phantom')).toEqual([]);
});

test.for([
  ['node', String.raw`if (/zonk\s+c:\\(\s|$)/.test(require('node:fs').readFileSync(0, 'utf8'))) process.exit(2);`],
  ['python3', String.raw`import re, sys${'\n'}if re.search(r"zonk\s+c:\\(\s|$)", sys.stdin.read()): sys.exit(2)`],
])('a pattern for a backslash has lost none: %s', async ([program, line]) => {
  const example = { wire: { event: 'PreToolUse', matcher: 'Bash' }, script: `#!/usr/bin/env ${program}\n${line}\n` };
  expect(await causesOf(example, 'input/dead-test')).toEqual([]);
});

test('an exit after a caught mistake is no refusal', async () => {
  const script = `#!/usr/bin/env node
const fs = require('node:fs');
try {
  if (!fs.existsSync('.edits.json')) process.exit(0);
  const { names } = JSON.parse(fs.readFileSync('.edits.json', 'utf8'));
  if (names) for (const name of names) if (name.length > 80) console.log(name);
} catch (error) {
  console.error('The summary broke off: ' + error.message);
  process.exit(1);
}
`;
  expect(await causesOf({ wire: { event: 'Stop' }, script }, 'answer/does-not-block')).toEqual([]);
});

test('what a tool says of the missing network is no advice', async () => {
  const files = { 'fetch.txt': 'hint: Please try again. The network is unreachable.\n' };
  expect(await causesOf({ wire: AFTER_EDIT, script: bash('cat fetch.txt'), files }, 'answer/unheard')).toEqual([]);
});

test('a helper that is gone is named, though its complaint is thrown away', async () => {
  const script = bash(
    'set -e\nreport=$(cat | python3 "$CLAUDE_PROJECT_DIR/lib/report.py" 2>/dev/null)\necho "$report"',
  );
  const findings = await findingsOf({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script }, 'wiring/cannot-start');
  expect(findings).toMatchObject([{ severity: 'error', message: expect.stringContaining('lib/report.py') }]);
});

test.for([
  ['gradlew', 'java -jar gradle/wrapper.jar "$@" || exit 1'],
  ['bin/rubocop', 'exit 1'],
])("the project's own %s is replaced like the checker that it starts", async ([wrapper, body]) => {
  const files = { [wrapper]: `#!/bin/sh\n${body}\n` };
  const causes = (line, rule) => causesOf({ wire: AFTER_EDIT, script: bash(line), files }, rule);
  const call = `cd "$CLAUDE_PROJECT_DIR" && ./${wrapper} lint`;
  expect(await causes(`${call} >/dev/null 2>&1 && echo "Remember to commit."; exit 0`, 'answer/unheard')).toEqual([
    'warning stdout',
  ]);
  expect(await causes(`${call} 2>/dev/null`, 'input/crash')).not.toContain('error exit code');
});

test("the machine's Python stands in for one that goes by another name", async () => {
  const script = bash(`python3.99 -c 'import json, sys
if json.load(sys.stdin)["tool_input"]["file_path"].endswith(".zonk"): print("Remember to rebuild.")' 2>/dev/null
exit 0`);
  expect(await causesOf({ wire: AFTER_EDIT, script }, 'answer/unheard')).toEqual(['warning stdout']);
});

test.for([
  ['node', 'shot.cjs', "require('zonk');"],
  ['node', 'shot.mjs', "import 'zonk';"],
  ['python3', 'shot.py', 'import zonk'],
])('a package that ends a silenced helper is named: %s %s', async ([program, name, code]) => {
  const script = bash(`echo started >> /tmp/log\n${program} "$CLAUDE_PROJECT_DIR/${name}" 2>/dev/null || exit 0`);
  const example = { wire: AFTER_EDIT, script, files: { [name]: `${code}\n` } };
  expect(await causesOf(example, 'wiring/not-run')).toEqual(['note missing-program zonk']);
});

test('lost advice from a file is shown where the script prints it', async () => {
  const script = bash('cd "$CLAUDE_PROJECT_DIR"\ncat rules.txt\nexit 0');
  const example = { wire: AFTER_EDIT, script, files: { 'rules.txt': 'Always run the tests first.\n' } };
  expect(await findingsOf(example, 'answer/unheard')).toMatchObject([{ file: '.claude/hooks/hook', line: 3 }]);
});

test('an inline program that chooses exit 1 means to refuse', async () => {
  const command = `python3 -c "import sys; exit(1 if '.env' in sys.stdin.read() else 0)"`;
  const wire = { event: 'PreToolUse', matcher: 'Write', handler: { command } };
  expect(await causesOf({ wire }, 'answer/does-not-block')).toEqual(['warning exit code']);
});

test.for([
  ['pnpm exec tsc --noEmit', []],
  ['pnpm run types', []],
  ['pnpm run lint', ['warning exit code']],
])('a gate that ends with the status of %s', async ([line, expected]) => {
  const files = { 'package.json': JSON.stringify({ scripts: { types: 'tsc --noEmit', lint: 'eslint .' } }) };
  const example = { wire: { event: 'Stop' }, script: bash(`${line} >&2`), files };
  expect(await causesOf(example, 'answer/does-not-block')).toEqual(expected);
});

test("a stub's words that the hook gives to eval are no missing program", async () => {
  const script = bash('eval "$(zonkenv init -)"');
  expect(await causesOf({ wire: AFTER_EDIT, script }, 'wiring/not-run')).toEqual(['note missing-program zonkenv']);
});

test.for(['TOOL_USE_INPUT', 'CLAUDE_CODE_TOOL_INPUT', 'PRE_TOOL_CALL_ARGS'])('%s never comes', async (name) => {
  const script = bash(`set -u\necho "$${name}" | grep -q shutdown && exit 2\nexit 0`);
  const findings = await findingsOf({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script }, 'input/');
  expect(findings.filter(({ severity }) => severity !== 'note')).toMatchObject([
    { rule: 'input/phantom', cause: name },
  ]);
});
