import { expect, test } from 'vitest';
import { cli, git, jsonReport, makeProject } from '../helpers/project.ts';
import { wired, withConventionalTest } from '../pin/hooks.ts';

const CASES = ["t 2 'terraform destroy'", "t 0 'echo terraform destroy'", "t 0 'terraform destroy --dry-run'"];
const WEAK = withConventionalTest(...CASES);

test('reports what a test misses with a diff and an input, and leaves the project alone', async () => {
  const root = makeProject(wired('guard.sh', WEAK));
  const { stdout, exitCode } = await cli(root, ['mutate', '--format', 'json']);
  const { hooks, findings } = JSON.parse(stdout);

  expect(exitCode).toBe(1);
  expect(hooks).toMatchObject([{ selftest: 'passed', mutation: { mutants: 9, killed: 8, survived: 1 } }]);
  expect(findings).toMatchObject([
    {
      rule: 'selftest/weak',
      line: WEAK.split('\n').findIndex((line) => line.includes('pulumi')) + 1,
      input: { tool_input: { command: expect.stringMatching(/^pulumi destroy/) } },
      output: expect.stringMatching(/^-.*\(terraform\|pulumi\).*\n\+.*\(terraform\) destroy/m),
      reproduce: 'hook-selftests mutate .claude/hooks/guard.sh',
    },
  ]);
  expect(git(root, 'status', '--porcelain')).toBe('');
});

test('counts a change that alters no verdict, and does not report it', async () => {
  const logs = `${withConventionalTest(...CASES, "t 2 'pulumi destroy'")}if [ -d logs ]; then :; fi\n`;
  const { hooks, findings } = await jsonReport(makeProject(wired('guard.sh', logs)), ['mutate']);
  expect(findings).toEqual([]);
  expect(hooks[0].mutation).toEqual({ mutants: 11, killed: 9, survived: 0 });
});

test('shows a missing exception beside what the hook refuses', async () => {
  const source = WEAK.replace("destroy'; then", () => `destroy' && ! echo "$command" | grep -q staging; then`);
  const { findings } = await jsonReport(makeProject(wired('guard.sh', source)), ['mutate']);
  expect(findings.find(({ message }) => message.includes('grep -q staging')).input.tool_input.command).toMatch(
    /destroy.* staging/,
  );
});

const stopHook = (body) => ({
  wire: { event: 'Stop' },
  script: `#!/usr/bin/env python3
# CLAUDE_HOOK_SELFTEST
import json, os, subprocess, sys
if os.environ.get("CLAUDE_HOOK_SELFTEST"):
    sys.exit(print("passed"))
${body}
`,
});

const mutated = (example) => jsonReport(makeProject(example), ['mutate']);
const saying = (words) => expect.objectContaining({ message: expect.stringContaining(words) });

test('finds that nothing tests a loop guard, also where it matters only beside a file', async () => {
  const { findings } = await mutated(
    stopHook(`if json.load(sys.stdin).get("stop_hook_active"):
    sys.exit()
if os.path.exists("RED"):
    sys.exit(print("Go on.", file=sys.stderr) or 2)`),
  );
  expect(findings.find(({ message }) => message.includes('ignoring stop_hook_active'))).toMatchObject({
    input: { stop_hook_active: true },
    scene: { files: { RED: expect.any(String) } },
  });
});

test('a hook that looks for uncommitted changes does not find the mutant itself', async () => {
  const { findings } = await mutated(stopHook('if subprocess.getoutput("git status -s"):\n    sys.exit(2)'));
  expect(findings).toContainEqual(
    saying('to be true, though that turns the verdict on this input from proceed into block'),
  );
});

test('writes and calls count, so a test that checks nothing kills nothing', async () => {
  const { hooks, findings } = await mutated(
    stopHook('open("seen.log", "a").write("x")\nsubprocess.run(["ruff", "check"])'),
  );
  expect(hooks[0].mutation).toEqual({ mutants: 2, killed: 0, survived: 2 });
  expect(findings).toEqual([saying('no longer writes seen.log'), saying('no longer calls ruff')]);
});

test('says so where no mutant could be told apart', async () => {
  const { hooks } = await mutated(stopHook('text = sys.stdin.read()'));
  expect(hooks).toMatchObject([{ status: 'cut-short', why: expect.stringContaining('no score') }]);
});

test('reports a row of a rule file that the test never reaches', async () => {
  const rules = 'grep -qE -- "$pattern" <<<"$command" && { echo "Ask first." >&2; exit 2; }';
  const source = withConventionalTest("t 2 'terraform destroy'", 't 0 ls')
    .replace('#!/bin/sh', '#!/bin/bash')
    .replace(/if printf.*/s, () => `while read -r pattern; do ${rules}; done <"$(dirname "$0")/rules.txt"\nexit 0\n`);
  const { wire, files } = wired('guard.sh', source);
  const { findings } = await mutated({
    wire,
    files: { ...files, '.claude/hooks/rules.txt': 'terraform destroy\nhelm delete\n' },
  });
  expect(findings).toMatchObject([{ file: '.claude/hooks/rules.txt', line: 2 }]);
});

test('mutates a script once when it is wired twice', async () => {
  const hooks = [{ type: 'command', command: '"$CLAUDE_PROJECT_DIR"/guard.sh' }];
  const settings = { hooks: { PreToolUse: [{ matcher: 'Bash', hooks }], PostToolUse: [{ matcher: 'Bash', hooks }] } };
  const root = makeProject({ files: { 'guard.sh': WEAK, '.claude/settings.json': JSON.stringify(settings) } });
  const report = await jsonReport(root, ['mutate']);
  expect(report.hooks.map(({ mutation }) => mutation.survived)).toEqual([1, 1]);
  expect(report.findings).toHaveLength(1);
});

test('says why a hook has no score', async () => {
  const files = {
    'failing.sh': withConventionalTest("t 0 'terraform destroy'"),
    'other.pl': '#!/usr/bin/env perl\n# CLAUDE_HOOK_SELFTEST\nprint "passed" if $ENV{CLAUDE_HOOK_SELFTEST};\n',
  };
  const { hooks } = await jsonReport(makeProject({ files }), ['mutate']);
  expect(hooks.map(({ script, status, why, mutation }) => [script, status, why, mutation])).toEqual([
    ['failing.sh', 'not-run', 'its self-test must pass first', undefined],
    ['other.pl', 'not-run', 'it is not in shell, Python, JavaScript or TypeScript', undefined],
  ]);
});
