import { expect, test } from 'vitest';
import { findingBlocks, firstToMend } from '../../../src/report/text/findings.ts';
import { painter } from '../../../src/report/text/paint.ts';

const FINDINGS = [
  ['warning', 'guard/bypass'],
  ['note', 'selftest/missing'],
  ['warning', 'wiring/fragile-path'],
  ['note', 'selftest/missing'],
  ['warning', 'answer/unheard'],
  ['error', 'input/crash'],
].map(([severity, rule], index) => ({
  severity,
  rule,
  id: `id${index}`,
  file: `hook${index}`,
  line: 1,
  column: 1,
  message: `Fault ${index}.`,
  fix: 'Mend it.',
  input: null,
}));

const rulesIn = (text) => text.match(/\w+\/[\w-]+/g);

test('the report starts with what is most worth mending, and folds the notes of a rule into a line', () => {
  const blocks = findingBlocks(FINDINGS, painter());
  expect(blocks.flatMap(rulesIn)).toEqual([
    'input/crash',
    'answer/unheard',
    'wiring/fragile-path',
    'guard/bypass',
    'selftest/missing',
  ]);
  expect(blocks.at(-1)).toMatch(/^2 notes.*\n.*Fault 1\. \(and 1 more\)$/);
  expect(findingBlocks(FINDINGS, painter(), true)).toHaveLength(6);
});

test('only a long report names its first three again', () => {
  expect(firstToMend(FINDINGS, painter()).flatMap(rulesIn)).toEqual([
    'input/crash',
    'answer/unheard',
    'wiring/fragile-path',
  ]);
  expect(firstToMend(FINDINGS.slice(1), painter())).toEqual([]);
});
