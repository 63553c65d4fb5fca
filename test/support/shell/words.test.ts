import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quote } from '../../../src/support/shell/quote.ts';
import { simpleCommands } from '../../../src/support/shell/walk.ts';
import { staticValue, wordsOf } from '../../../src/support/shell/words.ts';

const valuesOf = (source, known) => wordsOf(simpleCommands(source)[0]).map((word) => staticValue(word, known));

test('sh and the parser both read a quoted word back as it was', () => {
  const unit = fc.constantFrom(...'ab=\'"\\ \n$`~*#!é{}[];-');
  const words = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 });
  const command = `printf '%s\\0' ${words.map(quote).join(' ')}`;
  expect(execFileSync('/bin/sh', ['-c', command], { encoding: 'utf8' }).split('\0').slice(0, -1)).toEqual(words);
  expect(valuesOf(command).slice(2)).toEqual(words);
});

test('commands are found in source order, however they are nested', () => {
  const commands = simpleCommands('a | b; for x in $(c); do d "`e`"; done; f() { g; }');
  expect(commands.map((command) => command.name.value).join('')).toBe('abcdeg');
});

test.each([
  ['"$DIR"/a\\ b', '/p/a b'],
  ['${DIR:-.}/x', '/p/x'],
  ['${EMPTY:-.}/x', './x'],
  ['~/x', '/home/x'],
  ['"~"/x', '~/x'],
  ['$OTHER/x', undefined],
  ['$constructor', undefined],
  ['${DIR%/*}', undefined],
  ['*.sh', undefined],
  ['$(pwd)', undefined],
])('%s stands for %s', (word, value) => {
  expect(valuesOf(`echo ${word}`, { variables: { DIR: '/p', EMPTY: '', HOME: '/home' } })[1]).toBe(value);
});
