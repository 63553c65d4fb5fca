import { expect, test } from 'vitest';
import { RULES } from '../../../src/rules/index.ts';
import { cli, scratchFolder } from '../../helpers/project.ts';

const explain = (...args) => cli(scratchFolder(), ['explain', ...args]);
const firstWords = ({ stdout }) => stdout.split('\n').map((line) => line.split(' ')[0]);

test("a rule's page has its example, and of the mend only what changes", async () => {
  const { stdout, exitCode } = await explain('guard/other-tool');
  const [, fires, mended] = stdout.split(/^## .*$/m);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^# guard\/other-tool\n\n.* Default level: warning\./);
  expect(fires).toMatch(/`\.claude\/settings\.json`.*`\.claude\/hooks\/hook`/s);
  expect(mended).toContain('"matcher": "*"');
  expect(mended).not.toContain('`.claude/hooks/hook`');
});

test('without a rule, or with a family, it lists rules', async () => {
  expect(firstWords(await explain())).toEqual(RULES.map(({ id }) => id));
  expect(firstWords(await explain('loop')).sort()).toEqual(['loop/relaunch', 'loop/unbounded']);
});

test('a mistyped rule gets a hint', async () => {
  const { stderr, exitCode } = await explain('guard/bypas');
  expect(exitCode).toBe(2);
  expect(stderr).toContain('There is no rule "guard/bypas". Did you mean "guard/bypass"?');
});
