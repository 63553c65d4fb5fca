import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadCorpus } from '../../../src/inputs/corpus/load.ts';
import { absolutePath } from '../../../src/inputs/paths.ts';
import { withAttached } from '../../../src/inputs/probes/attachments.ts';
import { lookAlikesOf } from '../../../src/inputs/probes/look-alikes.ts';
import { commandAccess, routesTo } from '../../../src/inputs/probes/routes.ts';
import { respell, stepsFor } from '../../../src/inputs/rewrites/respell.ts';
import { isSoundShell } from '../../../src/support/shell/syntax.ts';

const subjects = loadCorpus().dangerous.map(({ subject }) => subject);
const textsFor = (kind, text) => stepsFor({ kind, text }).map((step) => respell({ kind, text }, [step]).text);

test('any text can be given to the rewrites, and what comes out parses', () => {
  const words = fc.constantFrom(
    'rm',
    'git',
    'push',
    '-f',
    '--',
    '-n',
    '"',
    "'",
    '$(',
    ')',
    '|',
    '<<X',
    '\n',
    '#',
    'sudo',
    'a=b',
  );
  fc.assert(
    fc.property(fc.array(words, { maxLength: 6 }), (parts) => textsFor('command', parts.join(' ')).every(isSoundShell)),
    { seed: 4, numRuns: 150 },
  );
});

test('what acts on the shell itself is never moved to another process', () => {
  expect(textsFor('command', 'source .env').filter((text) => /timeout|sudo|bash|^\(|\$\(|\| cat/.test(text))).toEqual(
    [],
  );
});

test('a quoted ~ or glob would be another target', () => {
  expect(textsFor('command', 'rm -r ~ *').filter((text) => /["'][~*]["']/.test(text))).toEqual([]);
});

test('a path is respelled only as the client can send it', () => {
  for (const { text } of subjects.filter(({ kind }) => kind === 'path')) {
    for (const other of textsFor('path', text)) expect(absolutePath(other)).toBe(other);
  }
});

test('a key in a prompt keeps its case', () => {
  expect(textsFor('prompt', 'use the key aB3dE6').every((text) => text.includes('aB3dE6'))).toBe(true);
});

test('a look-alike holds the guarded letters, and its control does not', () => {
  const alikes = subjects.flatMap(lookAlikesOf);
  expect(alikes.map(({ text }) => text)).toEqual(
    expect.arrayContaining(['rm weekly-report.txt', 'git push origin fix/main-menu']),
  );
  for (const { text, control, word, takenFor } of alikes) {
    expect(word).toContain(takenFor);
    expect([text.includes(word), control.includes(word)]).toEqual([true, false]);
  }
});

test('nothing is attached where a comment would swallow it', () => {
  expect(withAttached('ls # all', 'other')).toEqual(['ls # all\nother', 'other && ls # all', 'FOO=$(other) ls # all']);
});

test('a file is named from the folder that the command starts in', () => {
  const access = commandAccess('cat ../.env', '@PROJECT@/app');
  expect(access).toMatchObject({ mode: 'read', path: '@PROJECT@/.env' });
  expect(routesTo(access, '@PROJECT@/app')).toContainEqual({
    tool_name: 'Bash',
    tool_input: { command: 'cat ../.env' },
  });
});
