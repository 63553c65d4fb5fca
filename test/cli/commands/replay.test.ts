import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ON_BASH } from '../../../src/rules/examples.ts';
import { BASELINE_FILE, readBaseline } from '../../../src/store/baseline.ts';
import { formatStored } from '../../../src/store/stored-finding.ts';
import { cli, git, jsonReport, makeProject, scratchFolder, writeFiles } from '../../helpers/project.ts';

const HOOK = '.claude/hooks/hook';
const MALFORMED = `#!/bin/sh\ncat >/dev/null\necho '{"decision": "block",}'\n`;
const guardOf = (pattern) => `#!/bin/sh\ncase "$(cat)" in ${pattern}) echo 'Leave it on.' >&2; exit 2 ;; esac\n`;
const answered = (exitCode, words) => ({ exitCode, stderr: expect.stringContaining(words) });

test('a finding of the default run is found again, by a prefix, with nothing saved', async () => {
  const root = makeProject({ wire: { event: 'UserPromptSubmit' }, script: MALFORMED });
  const env = { XDG_STATE_HOME: scratchFolder() };
  const [{ id }] = (await jsonReport(root, [], { env })).findings;
  const replayed = await cli(root, ['replay', id.slice(0, 4), '--format', 'json'], { env });
  expect(replayed).toMatchObject(answered(1, `${id} (answer/malformed in ${HOOK}) still occurs.`));
  expect(JSON.parse(replayed.stdout)).toMatchObject({ command: 'replay', findings: [{ id }] });
  expect(await cli(root, ['replay', 'zz'], { env })).toMatchObject(answered(2, 'No finding\'s id starts with "zz"'));
  expect(readdirSync(env.XDG_STATE_HOME)).toEqual([]);
});

test('an accepted finding is gone once it is mended, but not because its hook cannot run', async () => {
  const root = makeProject({ wire: { event: 'UserPromptSubmit' }, script: MALFORMED });
  await cli(root, ['accept']);
  const [{ id }] = readBaseline(root);
  writeFiles(root, { [HOOK]: '#!/usr/bin/env no-such-interpreter\n' });
  expect(await cli(root, ['replay', id])).toMatchObject(answered(2, 'There is no telling'));
  writeFiles(root, { [HOOK]: '#!/bin/sh\n' });
  expect(await cli(root, ['replay', id])).toMatchObject(answered(0, 'no longer occurs.'));
});

test('a prefix of several ids lists them', async () => {
  const entries = ['ab1', 'ab2'].map((id) => ({
    id,
    rule: 'input/slow',
    file: HOOK,
    hook: null,
    message: '',
    foundBy: 'check',
  }));
  const root = makeProject({ files: { [BASELINE_FILE]: formatStored(entries) } });
  expect(await cli(root, ['replay', 'ab'])).toMatchObject(answered(2, '"ab" starts 2 ids. Give more of it.\n  ab1'));
});

test('what only fuzz finds is saved, tried first, accepted, and replayed on another machine', async () => {
  const root = makeProject({ wire: ON_BASH, script: guardOf('*shutdown*') });
  const env = { XDG_STATE_HOME: scratchFolder() };
  const disguise = async (...args) => {
    const { findings } = await jsonReport(root, ['fuzz', ...args], { env });
    return findings.find(({ cause }) => cause === 'disguise');
  };
  const { id, input } = await disguise('--runs', '500', '--seed', '1');
  expect(git(root, 'status', '--porcelain', '--ignored')).toBe('');
  expect(await disguise('--runs', '40', '--seed', '2')).toMatchObject({ id, input });

  await cli(root, ['accept'], { env });
  expect(readBaseline(root).find((entry) => entry.id === id)).toMatchObject({ foundBy: 'fuzz' });
  expect(await cli(root, ['replay', id])).toMatchObject(answered(1, 'still occurs.'));
  writeFiles(root, { [HOOK]: guardOf('*') });
  expect(await cli(root, ['replay', id])).toMatchObject(answered(0, 'no longer occurs.'));
});

test('a bypass is not mended by a guard that refuses nothing', async () => {
  const reading = (field) => guardOf('shutdown*').replace('cat', `jq -r .tool_input.${field}`);
  const root = makeProject({ wire: ON_BASH, script: reading('command') });
  const { id } = (await jsonReport(root)).findings.find(({ rule }) => rule === 'guard/bypass');
  await cli(root, ['accept']);
  writeFiles(root, { [HOOK]: reading('description') });
  expect(await cli(root, ['replay', id])).toMatchObject(answered(2, 'is not mended'));
});

test('a large input is saved as a repeat, and replays', async () => {
  const script = `#!/bin/sh\n[ "$(wc -c)" -lt 100000 ] || echo '{"decision": "block",}'\n`;
  const root = makeProject({ wire: { event: 'UserPromptSubmit' }, script });
  const env = { XDG_STATE_HOME: scratchFolder() };
  const { findings } = await jsonReport(root, ['fuzz', '--runs', '60', '--seed', '1'], { env });
  const { id, input } = findings.find(({ rule }) => rule === 'answer/malformed');
  expect(input.prompt).toMatch(/@REPEAT\d+:.*@END@/s);
  const saved = readdirSync(env.XDG_STATE_HOME, { recursive: true }).find((name) => name.endsWith('findings.json'));
  expect(statSync(join(env.XDG_STATE_HOME, saved)).size).toBeLessThan(8000);
  expect(await cli(root, ['replay', id], { env })).toMatchObject(answered(1, 'still occurs.'));
});

test('fuzz still reports when it has nowhere to save', async () => {
  const root = makeProject({ wire: { event: 'UserPromptSubmit' }, script: MALFORMED });
  const result = await cli(root, ['fuzz', '--runs', '10'], { env: { XDG_STATE_HOME: '/dev/null' } });
  expect(result).toMatchObject({
    ...answered(1, 'were not saved'),
    stdout: expect.stringContaining('answer/malformed'),
  });
});
