import fc from 'fast-check';
import { expect, test } from 'vitest';
import { minimize } from '../../src/support/minimize.ts';

const LETTERS = [...'abcdefgh'];

test('it keeps just the parts that are needed', async () => {
  const keepsThem = fc.asyncProperty(fc.subarray(LETTERS), async (needed) => {
    expect(await minimize(LETTERS, async (kept) => needed.every((part) => kept.includes(part)))).toEqual(needed);
  });
  await fc.assert(keepsThem, { seed: 1 });
});

test('an error is passed on, and not taken for an answer', async () => {
  await expect(minimize(LETTERS, () => Promise.reject(new Error('closed')))).rejects.toThrow('closed');
});
