import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { check } from '../../../src/api/check.ts';
import { ON_BASH, tableGuard } from '../../../src/rules/examples.ts';
import { RULES } from '../../../src/rules/index.ts';
import { BIN, cli, jsonReport, makeProject, scratchFolder } from '../../helpers/project.ts';

const COMMAND_IN_FIX = /(["`])((?:hook-selftests|chmod|git) [^"`]+)\1/g;

/** Runs a line as a user would paste it. */
function paste(cwd, line) {
  const bin = scratchFolder();
  symlinkSync(BIN, join(bin, 'hook-selftests'));
  const env = { PATH: bin + delimiter + process.env.PATH, HOME: bin, HOOK_SELFTESTS_MANAGED_DIR: bin };
  return execa('sh', ['-c', line], { cwd, env, extendEnv: false, reject: false });
}

async function expectShownAgain(cwd, { reproduce, id, hook, input }) {
  const { stdout, stderr } = await paste(cwd, `${reproduce} --format json`);
  expect(stdout, stderr).toMatch(/^\{/);
  const shown = JSON.parse(stdout);
  if (shown.findings) return expect(shown.findings.map((finding) => finding.id)).toContain(id);
  expect(shown.input).toMatchObject(input);
  // Where the wiring is at fault, the firing says why the hook did not start.
  expect(shown.handlers).toMatchObject([{ id: hook }]);
  expect(shown.handlers[0].fired || shown.handlers[0].why).toBeTruthy();
}

test.each(RULES.map((rule) => [rule.id, rule]))('the commands that %s prints work', async (id, { example }) => {
  const cwd = makeProject(example.fires, { name: "my projéct's" });
  const { args } = example.fires;
  const found = async () => {
    const { findings } = args ? await jsonReport(cwd, args) : await check({ cwd, rules: [id] });
    return findings.filter(({ rule }) => rule === id);
  };
  const [finding] = await found();
  await expectShownAgain(cwd, finding);

  const mends = [...finding.fix.matchAll(COMMAND_IN_FIX)].map(([, , command]) => command);
  for (const mend of mends) expect(await paste(cwd, mend), mend).toMatchObject({ exitCode: 0 });
  if (mends.some((mend) => /--write|^chmod/.test(mend))) expect(await found()).toEqual([]);
});

test('each case of the settings that fails is shown with its input', async () => {
  const commands = ['make deploy', 'make release'];
  const cases = commands.map((command) => ({ command, expect: 'block' }));
  const files = { 'hook-selftests.json': JSON.stringify({ hooks: { '.claude/hooks/hook': { cases } } }) };
  const { stdout } = await cli(makeProject({ wire: ON_BASH, script: tableGuard('echo No. >&2; exit 2'), files }));
  const shown = [...stdout.matchAll(/error guard\/case .*\n(?: .*\n)*? {2}input +(.*)\n/g)];
  expect(shown.map(([, input]) => input)).toEqual(commands);
});
