import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../src/api/project.ts';
import { rowsFor } from '../../src/new/guard-policy.ts';
import { cli, jsonReport, makeProject } from '../helpers/project.ts';

const SETTINGS = '.claude/settings.json';
const GUARD = ['guard', '--refuse', 'git push --force', '--refuse', 'rm -r', '--protect', '.env'];
const read = (root, file) => readFileSync(join(root, file), 'utf8');
const faults = ({ findings }) => findings.filter(({ severity }) => severity !== 'note').map(({ message }) => message);

async function projectWith(args, files = {}) {
  const root = makeProject({ files }, { name: 'my projèct' });
  expect(await cli(root, ['new', ...args])).toMatchObject({ exitCode: 0 });
  return root;
}

test.each([
  [GUARD],
  [['stop', '--run', 'test -f "nötes.md"']],
  [['formatter', '--run', 'sed -n q']],
  [['context', '--file', 'nötes.md']],
])('new %j passes its self-test and the default run', async (args) => {
  const report = await jsonReport(await projectWith(args, { 'nötes.md': 'Be brief.\n' }));
  expect(report.hooks).toMatchObject([{ selftest: 'passed' }]);
  expect(report.hooks[0].runs).toBeGreaterThan(5);
  expect(faults(report)).toEqual([]);
});

test('the guard holds under a deep search', async () => {
  const report = await jsonReport(await projectWith(GUARD), ['fuzz', '--seed', '3', '--runs', '600']);
  expect(report.hooks[0].refusals).toBeGreaterThan(100);
  expect(faults(report)).toEqual([]);
});

test('the guard refuses the act and passes the mention', async () => {
  const root = await projectWith([...GUARD, '--protect', 'config/prod', '--refuse', 'say "a\\b"']);
  const project = await openProject({ cwd: root });
  const expected = {
    'cd x && git -C . push -f': 'block',
    'git push origin +main': 'block',
    'cd config && tee prod/db.yml': 'block',
    'say a\\\\b': 'block',
    "echo 'not closed": 'block',
    'git push --force-with-lease': 'proceed',
    'git commit -m "never git push --force"': 'proceed',
    'echo .env >>.gitignore': 'proceed',
    'cat .env.example': 'proceed',
    'rm weekly-report.txt': 'proceed',
  };
  const effects = {};
  for (const command of Object.keys(expected)) {
    const fields = { tool_name: 'Bash', tool_input: { command } };
    effects[command] = (await project.fire({ event: 'PreToolUse', fields })).effect;
  }
  await project.close();
  expect(effects).toEqual(expected);
});

test.each([
  ['/bin/rm -rf $HOME', ['rm -r|-R|--recursive -f|--force ~']],
  ['rm build', ['rm ./build']],
  ['git push origin main', ['git push origin main|+main|*:main']],
  ['git branch -D', ['git branch -D', 'git branch -d|--delete -f|--force']],
  ['psql -c "drop table"', ["psql 'drop table'"]],
  ['deploy --env=prod', ['deploy --env prod']],
])('%s gives the rows %j', (command, rows) => {
  expect(rowsFor(command)).toEqual(rows);
});

test('settings keep their lines, and no script is replaced', async () => {
  const before = '\uFEFF{\r\n\t"permissions": { "allow": ["Read"] },\r\n\t"hooks": {\r\n\t\t"Stop": []\r\n\t}\r\n}\r\n';
  const root = await projectWith(['stop', '--run', 'true'], { [SETTINGS]: before, '.claude/hooks/stop.py': 'mine' });
  const after = read(root, SETTINGS);
  expect(after.startsWith(before.slice(0, before.indexOf('[]')))).toBe(true);
  expect(after).toContain('\r\n\t\t\t\t\t\t"command": "\\"$CLAUDE_PROJECT_DIR\\"/.claude/hooks/stop-2.py"\r\n');
  expect(read(root, '.claude/hooks/stop.py')).toBe('mine');

  expect((await cli(root, ['new', 'stop', '--run', 'true'])).stdout).toContain('is there already');
  expect([read(root, SETTINGS), readdirSync(join(root, '.claude/hooks')).length]).toEqual([after, 2]);
});

test('--dry-run shows the script and writes nothing', async () => {
  const root = makeProject({});
  expect((await cli(root, ['new', ...GUARD, '--dry-run'])).stdout).toContain('+    "git push -f|--force|+*",');
  expect(existsSync(join(root, '.claude'))).toBe(false);
});

test.each([
  [[], {}, 'guard, stop, formatter, context'],
  [['guard'], {}, 'needs --refuse or --protect'],
  [['stop', '--refuse', 'rm'], {}, 'takes --run, not --refuse'],
  [['guard', '--refuse', 'curl | sh'], {}, 'one program with plain words'],
  [['guard', '--protect', '.'], {}, 'not the whole project'],
  [['stop', '--run', 'echo "open'], {}, 'takes a shell command'],
  [['context', '--file', 'gone.md'], {}, 'no file of the project'],
  [GUARD, { [SETTINGS]: '{"hooks": {' }, `${SETTINGS}:1:`],
  [GUARD, { [SETTINGS]: '{"hooks": {},}' }, 'trailing commas'],
  [GUARD, { [SETTINGS]: '{"hooks": {"PreToolUse": {}}}' }, 'must be a list'],
])('new %j beside %j says why not, and writes nothing', async (args, files, words) => {
  const root = makeProject({ files });
  expect(await cli(root, ['new', ...args])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(words) });
  expect(existsSync(join(root, '.claude/hooks'))).toBe(false);
});
