import { expect, test } from 'vitest';
import { cli, git, jsonReport, makeProject } from '../helpers/project.ts';
import { wired, withConventionalTest } from '../pin/hooks.ts';

const WEAK = withConventionalTest("t 2 'terraform destroy'", "t 0 'echo terraform destroy'");

test('reports what a test misses with a diff and an input, and leaves the project alone', async () => {
  const root = makeProject(wired('guard.sh', WEAK));
  const { stdout, exitCode } = await cli(root, ['mutate', '--format', 'json']);
  const { hooks, findings } = JSON.parse(stdout);

  expect(exitCode).toBe(1);
  expect(hooks).toMatchObject([{ selftest: 'passed', mutation: { mutants: 7, killed: 6, survived: 1 } }]);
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
  const logs = `${withConventionalTest("t 2 'terraform destroy'", "t 2 'pulumi destroy'", "t 0 'ls; pulumi destroy'")}if [ -d logs ]; then :; fi\n`;
  const { hooks, findings } = await jsonReport(makeProject(wired('guard.sh', logs)), ['mutate']);
  expect(findings).toEqual([]);
  expect(hooks[0].mutation).toEqual({ mutants: 8, killed: 7, survived: 0 });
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

test('finds that nothing tests a loop guard', async () => {
  const body =
    'if not json.load(sys.stdin).get("stop_hook_active"):\n    sys.exit(print("Go on.", file=sys.stderr) or 2)';
  const { findings } = await jsonReport(makeProject(stopHook(body)), ['mutate']);
  expect(findings.find(({ message }) => message.includes('ignoring stop_hook_active'))).toMatchObject({
    input: { stop_hook_active: true },
  });
});

test('does not blame a mutant for what the hook says about its own changed file', async () => {
  const body = `if os.path.exists("notes"):
    pass
print(json.dumps({"decision": "bl" + "ock", "reason": "Commit."}) * bool(subprocess.getoutput("git status -s")))`;
  const { hooks, findings } = await jsonReport(makeProject(stopHook(body)), ['mutate']);
  expect(hooks[0].mutation).toEqual({ mutants: 1, killed: 0, survived: 0 });
  expect(findings).toEqual([]);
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
