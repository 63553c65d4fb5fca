import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Conversations } from '../../src/history/conversations.ts';
import { inputMaker } from '../../src/history/inputs.ts';
import { withFolders } from '../../src/inputs/paths.ts';
import { stage } from '../../src/inputs/payload/stage.ts';
import { quote } from '../../src/support/shell/quote.ts';
import { git, jsonReport, makeProject } from '../helpers/project.ts';
import { outline, pythonGuard } from '../history/support.ts';
import { playOffline } from './offline.ts';
import { bash } from './support.ts';

// A folder of this file's own.
const home = process.env.HOME;

test.each([
  ['plain', 'project'],
  ['long, with an accent and a space', `mön ${'x'.repeat(200)}`],
])('history sends what the client sent to its hooks, from a path that is %s', async (_, name) => {
  const guard = { wire: { event: 'PreToolUse' }, script: pythonGuard(['push.*--force', '\\.env$']) };
  const root = makeProject({ ...guard, files: { 'a.txt': 'one\n' } }, { name });
  git(root, 'checkout', '-qb', 'fix/it');
  const agent = { description: 'A job', prompt: 'Go on.', subagent_type: 'Explore', run_in_background: false };
  const turns = [
    bash('git push --force'),
    bash(`cd ${quote(root)} && ls`),
    { name: 'Read', input: { file_path: 'a.txt' } },
    { name: 'Edit', input: { file_path: join(root, 'a.txt'), old_string: 'one', new_string: 'two  ' } },
    { name: 'Write', input: { file_path: '~/.env', content: 'A=1  \n' } },
    // No hook sees these three.
    { name: 'Bash', input: { cmd: 'git push --force' } },
    { name: 'Shell', input: { command: 'git push --force' } },
    bash('git push --force\r'),
    { name: 'Agent', input: agent },
    bash('git push --force'),
  ];
  const play = {
    steps: [{ prompt: 'Go on.', turns }],
    watch: 'PreToolUse',
    args: ['--permission-mode', 'acceptEdits'],
  };
  const { payloads } = await playOffline(root, home, play);
  expect(payloads).toHaveLength(7);

  const ours = [];
  for await (const call of new Conversations(root).calls()) {
    expect(call.branch).toBe('fix/it');
    ours.push(withFolders(stage(inputMaker(root)(call)).payload, { project: root, home }));
  }
  const compared = (some) =>
    some
      .map(({ tool_name, tool_input, cwd, agent_type, permission_mode }) => [
        tool_name,
        agent_type,
        tool_input,
        cwd,
        permission_mode,
      ])
      .sort();
  expect(compared(ours)).toEqual(compared(payloads));

  const report = await jsonReport(root, ['history'], { env: { HOME: home } });
  expect(outline(report)).toEqual([
    ['refuses', 4, '2 git push --force'],
    ['refuses', 5, '1 ~/.env'],
  ]);
  expect(report).toMatchObject({ conversations: 1, calls: 7, judgedCalls: 7, skippedLines: 0 });
});
