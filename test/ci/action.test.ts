import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packageFile } from '../../src/package-files.ts';
import { BROKEN } from '../helpers/commits.ts';
import { needProgram } from '../helpers/programs.ts';
import { makeProject, scratchFolder } from '../helpers/project.ts';

const { steps } = parse(readFileSync(packageFile('action.yml'), 'utf8')).runs;

/** Runs the action's last step as the runner does. */
async function lastStep(cwd, { args = '', paths = '' }) {
  const HOME = scratchFolder();
  const summary = join(HOME, 'summary.md');
  const runner = { GITHUB_ACTIONS: 'true', GITHUB_ACTION_PATH: packageFile('.'), GITHUB_STEP_SUMMARY: summary };
  const env = { PATH: process.env.PATH, HOME, ...runner, INPUT_ARGS: args, INPUT_PATHS: paths };
  const bash = ['--noprofile', '--norc', '-eo', 'pipefail', '-c', steps.at(-1).run];
  return { ...(await execa('bash', bash, { cwd, env, extendEnv: false, reject: false })), summary };
}

const brokenProject = () =>
  makeProject({ wire: { event: 'UserPromptSubmit' }, files: { ...BROKEN, 'my docs/a.md': '' } });

test("this repository's workflows pass actionlint, and with them the action's inputs", async (context) => {
  const workflows = ['test', 'newest-client'].map((name) => `.github/workflows/${name}.yml`);
  const result = await execa(needProgram(context, 'actionlint'), workflows, { cwd: packageFile('.'), reject: false });
  expect(result).toMatchObject({ stdout: '', exitCode: 0 });
});

test('a finding fails the step, with an annotation and a summary', async () => {
  const { exitCode, stdout, summary } = await lastStep(brokenProject(), {});
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^::error file=\.claude\/hooks\/hook,.*title=answer\/malformed::/m);
  expect(readFileSync(summary, 'utf8')).toContain('**error** `answer/malformed`');
});

test('args and paths reach the tool', async () => {
  const inputs = { args: 'fuzz --runs 5\n--format json', paths: 'my docs\n.claude\n' };
  expect(JSON.parse((await lastStep(brokenProject(), inputs)).stdout)).toMatchObject({
    command: 'fuzz',
    hooks: [{}],
  });
});

test('no input is ever shell text', async () => {
  expect(steps.filter(({ run }) => run.includes('${{'))).toEqual([]);
  const root = brokenProject();
  const text = '$(touch${IFS}ran);touch${IFS}ran';
  expect(await lastStep(root, { args: text, paths: text })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(text),
  });
  expect(existsSync(join(root, 'ran'))).toBe(false);
});
