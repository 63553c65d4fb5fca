import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, git, jsonReport, makeProject, scratchFolder, writeFiles } from '../helpers/project.ts';
import { bash, conversation, outline, pythonGuard, recordOf } from './support.ts';

const HOOK = '.claude/hooks/hook';
const wire = { event: 'PreToolUse', matcher: 'Bash|Write' };

/** The options of a run in a home folder that has one conversation. */
function after(root, calls) {
  const HOME = scratchFolder();
  writeFiles(HOME, { [recordOf(root)]: conversation(root, calls) });
  return { env: { HOME } };
}

function settings(scriptsByEvent) {
  const groupOf = (name) => ({ hooks: [{ type: 'command', command: `"$CLAUDE_PROJECT_DIR"/.claude/hooks/${name}` }] });
  const hooks = Object.entries(scriptsByEvent).map(([event, names]) => [event, names.map(groupOf)]);
  return { '.claude/settings.json': JSON.stringify({ hooks: Object.fromEntries(hooks) }) };
}

test('calls are listed by decision, equal ones once, with no secret, and nothing is stored', async () => {
  const root = makeProject({ wire, script: pythonGuard(['push.*--force', '\\.env$']) }, { name: 'mön projet' });
  const options = after(root, [
    ...Array(3).fill(bash('git push --force')),
    { ...bash('git push --force'), timestamp: '2027-02-01T00:00:00.000Z' },
    bash('TOKEN=hunter2 git push --force-with-lease\n\u202e'),
    bash('git status'),
    { name: 'Write', input: { file_path: join(root, '.env'), content: 'private words' } },
    { name: 'Read', input: { file_path: join(root, '.env') } },
  ]);
  const filesAtHome = () => readdirSync(options.env.HOME, { recursive: true });
  const before = filesAtHome();

  const report = await jsonReport(root, ['history'], options);
  expect(outline(report)).toEqual([
    ['refuses', 4, '4 git push --force', '1 TOKEN=[hidden] git push --force-with-lease\n\u202e'],
    ['refuses', 5, '1 .env'],
  ]);
  expect(report).toMatchObject({ conversations: 1, calls: 8, distinctCalls: 5, judgedCalls: 7, notJudged: [] });
  expect(report.decisions[0].calls[0].time).toMatch(/^2027-02/);

  const { stdout, exitCode } = await cli(root, ['history', HOOK, '--jobs', '1'], options);
  expect(exitCode).toBe(0);
  expect(stdout).toContain(
    `${HOOK}:4: refuses 5 calls\n  says: Ask the user first: git push --force\n      4  git push`,
  );
  expect(stdout).toContain('--force-with-lease\\n\\u202e\n');
  expect(stdout).toContain("judged against today's tree");
  expect(stdout + JSON.stringify(report)).not.toMatch(/hunter2|private words/);
  expect([filesAtHome(), git(root, 'status', '--short')]).toEqual([before, '']);
});

test('a call is judged on its branch and in its folder, and approvals and failures are listed', async () => {
  const allow = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
  const root = makeProject({
    files: {
      ...settings({ PreToolUse: ['before'], PermissionRequest: ['asked'] }),
      '.claude/hooks/before': `#!/bin/bash
case $(cat) in
  *'git commit'*) [ "$(git branch --show-current)" != main ] || exit 2 ;;
  *'make all'*) [ -f Makefile ] || exit 1 ;;
esac
`,
      '.claude/hooks/asked': `#!/bin/bash\ncase $(cat) in *'git commit'*) echo '${JSON.stringify(allow)}' ;; esac\n`,
      'api/Makefile': '',
    },
  });
  const calls = [
    bash('git commit -m one'),
    { ...bash('git commit -m two'), gitBranch: 'fix/it' },
    bash('make all # top'),
    { ...bash('make all # api'), cwd: join(root, 'api') },
    { ...bash('ls'), gitBranch: 'no..branch' },
  ];
  const report = await jsonReport(root, ['history'], after(root, calls));
  expect(outline(report)).toEqual([
    ['refuses', 3, '1 git commit -m one'],
    ['fails', 4, '1 make all # top'],
    ['approves', 2, '1 git commit -m two'],
  ]);
  expect(report.notJudged[0]).toMatchObject({ count: 1, why: expect.stringContaining('no..branch') });
});

const reading = 'import json, os, shlex, subprocess, sys\ntext = json.load(sys.stdin)["tool_input"].get("command", "")';

test.each([
  ['through a shell', 'os.system("echo " + text)'],
  ['without a shell', 'subprocess.run(shlex.split(text))'],
  ['on one way only', 'if text.startswith("true "): os.system(text)'],
])('a guard that executes its input %s gets no call', async (_, executing) => {
  const script = `#!/usr/bin/env python3\n${reading}\nif len(text) == 777: sys.exit(2)\n${executing}\n`;
  const root = makeProject({ wire: { event: 'PreToolUse', matcher: 'Bash' }, script });
  const { stdout, exitCode } = await cli(root, ['history'], after(root, [bash('true '.padEnd(777, 'x'))]));
  expect(stdout).toMatch(/^PreToolUse:\S+ did not judge 1 call: it executes its input/);
  expect(exitCode).toBe(2);
});

test('--against lists what changed with the guards, and not with the rest of the tree', async () => {
  const existing = `#!/usr/bin/env python3
import json, os, sys
sys.exit(2 if os.path.exists(json.load(sys.stdin)["tool_input"].get("file_path", "")) else 0)
`;
  const root = makeProject({
    files: {
      ...settings({ PreToolUse: ['old', 'existing'] }),
      '.claude/hooks/old': pythonGuard(['push.*--force', 'reset --hard']),
      '.claude/hooks/existing': existing,
    },
  });
  rmSync(join(root, '.claude/hooks/old'));
  writeFiles(root, { ...settings({ PreToolUse: ['new', 'existing'] }), 'notes.txt': '' });
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'Change');
  writeFiles(root, { '.claude/hooks/new': pythonGuard(['reset --hard', 'push.*--force( |$)', 'npm publish']) });
  const commands = ['git push --force', 'git push --force-with-lease', 'git reset --hard', 'npm publish', 'ls'];
  const write = { name: 'Write', input: { file_path: join(root, 'notes.txt'), content: '' } };

  const report = await jsonReport(
    root,
    ['history', '--against', 'HEAD~1'],
    after(root, [...commands.map(bash), write]),
  );
  expect(outline(report)).toEqual([
    ['passes > refuses', 6, '1 npm publish'],
    ['refuses > passes', 4, '1 git push --force-with-lease'],
  ]);
  expect(report).toMatchObject({ against: git(root, 'rev-parse', 'HEAD~1'), judgedCalls: 6, notJudged: [] });
  expect(git(root, 'status', '--short')).toBe('?? .claude/hooks/new');
});

test("--user adds the user's own guards, which see no conversation", async () => {
  const root = makeProject({});
  const options = after(root, [bash('ls')]);
  const command = 'if grep -rqs tool_use ~/.claude/projects; then echo Seen; else echo Unseen; fi >&2; exit 2';
  const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command }] }] };
  writeFiles(options.env.HOME, { '.claude/settings.json': JSON.stringify({ hooks }) });
  const { decisions } = await jsonReport(root, ['history', '--user'], options);
  expect(decisions).toMatchObject([{ action: 'refuses', reason: 'Unseen', count: 1 }]);
});

test('what cannot be done is exit 2, with the cause', async () => {
  const root = makeProject({ wire, script: pythonGuard(['sudo']) });
  const stop = makeProject({ wire: { event: 'Stop' }, script: '#!/bin/sh\n' });
  for (const [cwd, args, cause] of [
    [root, [], 'No tool calls: ~/.claude/projects has no conversation'],
    [root, ['--against', 'nope'], 'git knows no commit "nope"'],
    [stop, [], 'No guards'],
  ]) {
    expect(await cli(cwd, ['history', ...args])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
  }
});
