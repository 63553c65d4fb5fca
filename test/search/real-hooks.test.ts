import { expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { makeProject } from '../helpers/project.ts';
import { GUARDS } from './guards.ts';

test.for(Object.entries(GUARDS))('reaches a refusal behind %s', async ([, guard]) => {
  const { event = 'PreToolUse', matcher = event.includes('Tool') ? 'Bash' : undefined, handler, script, files } = guard;
  const cwd = makeProject({ wire: { event, matcher, handler }, script, files });
  const { hooks } = await check({ cwd, rules: [] });
  expect(hooks[0].refusals).toBeGreaterThan(0);
});
