import { expect, test } from 'vitest';
import { sharedRuns } from '../../src/engine/shared-runs.ts';

const hookOf = (command) => ({ wiring: { event: 'Stop', handler: { command } } });

test('hooks with one command share their runs, but a hook that asks again gets a new one', async () => {
  const hooks = ['gate', 'gate', 'other'].map(hookOf);
  let count = 0;
  const session = { project: { hooks }, sandbox: { run: async () => ({ stdout: String(++count) }) } };
  const answers = [];
  for (const hook of hooks) {
    const { run } = sharedRuns(session, hook);
    for (const stdin of ['a', 'a', 'b']) answers.push((await run({ argv: ['sh'], stdin })).stdout);
  }
  expect(answers.join('')).toBe('123123456');
});
