import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { exampleFiles } from '../../../src/rules/example-files.ts';
import { BROKEN, SOUND } from '../../helpers/commits.ts';
import { BIN, cli, git, jsonReport, makeProject, scratchFolder, writeFiles } from '../../helpers/project.ts';

const API = 'packages/my api';
const HOOK = '.claude/hooks/hook';
const BASELINE = 'hook-selftests.baseline.json';
const wired = (files) => exampleFiles({ wire: { event: 'UserPromptSubmit' }, files });
const inApi = (files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`${API}/${name}`, text]));
const monorepo = (files, outer = {}) => makeProject({ files: { ...inApi(wired(files)), ...outer } });
const malformed = ({ findings }) => findings.filter(({ rule }) => rule === 'answer/malformed');

test('from the top, a project has its own settings, and its findings the same ids', async () => {
  const settings = { 'hook-selftests.json': '{"rules": {"answer/malformed": "note"}}' };
  const top = monorepo({ ...BROKEN, ...settings }, wired(BROKEN));
  const [inside] = malformed(await jsonReport(join(top, API)));
  const report = await jsonReport(top);
  expect(malformed(report)).toMatchObject([
    { file: HOOK, severity: 'error' },
    { file: `${API}/${HOOK}`, severity: 'note', id: inside.id, hook: `UserPromptSubmit:${API}/${HOOK}` },
  ]);
  expect(report.hooks.map(({ id }) => id)).toEqual((await jsonReport(top, ['list'])).hooks.map(({ id }) => id));
});

test('the commands of its findings work from the top', async () => {
  const top = monorepo({ ...BROKEN, 'hook-selftests.json': '{}' });
  const [{ id, reproduce }] = malformed(await jsonReport(top));
  const env = { PATH: process.env.PATH, HOME: scratchFolder() };
  const command = reproduce.replace('hook-selftests', BIN);
  const again = await execa('sh', ['-c', command], { cwd: top, env, extendEnv: false, reject: false });
  expect(again.stdout).toContain('"decision": "block",');
  expect(await cli(top, ['replay', id])).toMatchObject({ exitCode: 1 });
});

test('its baseline holds at the top and at the gate, and accept at the top writes to it', async () => {
  const top = monorepo(BROKEN);
  await cli(join(top, API), ['accept']);
  const accepted = readFileSync(join(top, API, BASELINE), 'utf8');
  git(top, 'add', '-A');
  writeFiles(top, { 'untracked.md': '' });
  for (const args of [[], ['--staged']]) {
    expect(await jsonReport(top, args)).toMatchObject({ findings: [], hooks: [{ status: 'checked' }] });
  }

  writeFiles(top, inApi({ [BASELINE]: '{"version": 1, "findings": []}' }));
  await cli(top, ['accept']);
  expect(readFileSync(join(top, API, BASELINE), 'utf8')).toBe(accepted);
  expect(existsSync(join(top, BASELINE))).toBe(false);
});

test('a mistake names the file that it is in', async () => {
  const top = monorepo({ ...SOUND, 'hook-selftests.json': '{"rules": {"a/b": "off"}}' });
  expect((await cli(top)).stderr).toContain(`${API}/hook-selftests.json:1:`);
});

test('an outer entry for its hook is refused, since its cases would seem to pass', async () => {
  const outer = { 'hook-selftests.json': JSON.stringify({ hooks: { [`${API}/${HOOK}`]: {} } }) };
  const top = monorepo({ ...SOUND, 'hook-selftests.json': '{}' }, outer);
  expect(await cli(top)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('from its own file only') });
});

test('CI services get paths from the top of the repository', async () => {
  const api = join(monorepo(BROKEN), API);
  const output = async (format) => (await cli(api, ['--format', format])).stdout;
  expect(await output('github')).toContain(`::error file=${API}/${HOOK},`);
  expect(await output('sarif')).toContain(`"uri": "${encodeURI(API)}/${HOOK}"`);
  expect(await output('junit')).toContain(` file="${API}/${HOOK}"`);
});
