import { expect, test } from 'vitest';
import { routesTo } from '../../src/inputs/probes/routes.ts';
import { bash, useClient } from './support.ts';

const play = useClient();

// guard/other-tool counts on this.
test.each([
  ['read', 'Read(notes/plan.txt)'],
  ['write', 'Edit(notes/plan.txt)'],
])('a %s through Bash meets the rule %s', async (mode, rule) => {
  const commands = routesTo({ mode, path: '@PROJECT@/notes/plan.txt' }, '@PROJECT@').flatMap(
    ({ tool_input }) => tool_input.command ?? [],
  );
  const stopped = async (deny) => {
    const steps = commands.map((command) => ({ prompt: 'Go on.', turns: [bash(command)] }));
    const { takes } = await play({ steps, settings: { permissions: { deny } } }, { 'notes/plan.txt': 'one\n' });
    return commands.filter((_, index) =>
      takes[index].messages.some(({ permission_denials }) => permission_denials?.length),
    );
  };
  expect(commands).not.toEqual([]);
  expect(await stopped([])).toEqual([]);
  expect(await stopped([rule])).toEqual(commands);
});
