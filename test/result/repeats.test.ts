import { expect, test } from 'vitest';
import { withRepeatsAsNotes } from '../../src/result/repeats.ts';

const bypass = (id, command) => ({
  id,
  rule: 'guard/bypass',
  cause: 'options',
  hook: 'a',
  line: 5,
  severity: 'warning',
  refused: { tool_input: { command } },
});

test('of the bypasses with one cause, that of a real command is the warning', () => {
  expect(withRepeatsAsNotes([bypass('1', 'git config user sample'), bypass('2', 'git push --force')])).toMatchObject([
    { severity: 'note', repeats: '2' },
    { severity: 'warning' },
  ]);
});

test('a script that is wired twice warns once of each fault', () => {
  const at = (id, hook, line) => ({ id, hook, line, rule: 'answer/ignored', file: 'a.sh', severity: 'warning' });
  const levels = withRepeatsAsNotes([at('1', 'a', 5), at('2', 'b', 5), at('3', 'b', 9)]).map(
    ({ severity }) => severity,
  );
  expect(levels).toEqual(['warning', 'note', 'warning']);
});
