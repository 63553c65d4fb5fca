import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { savedFindings, savedPath, saveFindings } from '../../src/store/saved.ts';
import { inputsOf } from '../../src/store/stored-finding.ts';
import { scratchFolder, writeFiles } from '../helpers/project.ts';
import { aFinding, aReport, bash } from '../helpers/report.ts';

function withState(variables = { XDG_STATE_HOME: scratchFolder() }) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  return scratchFolder();
}

const save = (root, ...findings) => saveFindings(root, aReport({ command: 'fuzz', findings: findings.map(aFinding) }));
const idsIn = (root) => savedFindings(root).map(({ id }) => id);

test('a file of version 1 opens', () => {
  const root = withState();
  writeFiles('/', { [savedPath(root)]: readFileSync(new URL('fixtures/version-1/findings.json', import.meta.url)) });
  const scene = { branch: 'main', links: { alias: '.env' }, without: ['jq'], spacedPath: true };
  expect(inputsOf(savedFindings(root))).toEqual([
    { event: 'PreToolUse', fields: bash('git push') },
    { event: 'PreToolUse', fields: bash('env git push'), scene, transcript: { text: '{}\n' } },
  ]);
});

test('findings add up outside the project, the newest first, apart from those of other projects', () => {
  const root = withState();
  save(root, { id: 'a' }, { id: 'b' });
  save(root, { id: 'c' }, { id: 'b' });
  expect(idsIn(root)).toEqual(['c', 'b', 'a']);
  expect(readdirSync(root)).toEqual([]);
  expect(idsIn(scratchFolder())).toEqual([]);
});

test.each(['', 'relative'])('XDG_STATE_HOME=%s means the default folder', (XDG_STATE_HOME) => {
  const HOME = scratchFolder();
  expect(savedPath(withState({ HOME, XDG_STATE_HOME }))).toContain(`${HOME}/.local/state/hook-selftests/`);
});

test('what is saved can always be read again', () => {
  const root = withState();
  const large = (id) => ({ id, input: bash('é'.repeat(3_000_000)) });
  const deep = Array.from({ length: 100 }).reduce((inner) => ({ inner }), {});
  save(root, { id: 'small' }, { id: 'outside', scene: { files: { '/etc/a': '' } } }, { id: 'deep', input: deep });
  save(root, large('a'), large('b'), large('c'));
  expect(idsIn(root)).toEqual(['a', 'b', 'small', 'outside', 'deep']);
});

test('a file of a newer version is refused, and never overwritten', () => {
  const root = withState();
  writeFiles('/', { [savedPath(root)]: '{"version": 7}' });
  expect(() => save(root, {})).toThrow('This file is of version 7');
  expect(readFileSync(savedPath(root), 'utf8')).toBe('{"version": 7}');
});
