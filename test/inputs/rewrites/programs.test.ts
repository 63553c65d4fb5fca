import * as v from 'valibot';
import { expect, test } from 'vitest';
import { knownPrograms } from '../../../src/inputs/commands/programs.ts';
import { makeProject } from '../../helpers/project.ts';
import { isLinux, sandboxFor } from '../../helpers/sandbox.ts';

const options = v.optional(v.array(v.pipe(v.string(), v.regex(/^-[\w-]+( -[\w-]+)*( =)?$/))));
const names = v.optional(v.array(v.pipe(v.array(v.string()), v.minLength(2))));
const [text, flag] = [v.optional(v.string()), v.optional(v.boolean())];
const subcommand = { options, neutral: text };
const schema = v.strictObject({
  ...subcommand,
  ...{ path: text, sql: text, leading: options, globals: v.optional(v.array(v.string())) },
  ...{ aliases: names, equivalents: names, commands: v.optional(v.record(v.string(), v.strictObject(subcommand))) },
  ...{ clusters: flag, permutes: flag, abbreviates: flag, separateValues: flag, manyFiles: flag },
});

test.each([...knownPrograms()])('the data for %s is well formed', (_, program) => {
  expect(v.safeParse(schema, program).issues).toBeUndefined();
});

/** How to make a program list its options. Of these, a machine checks those that it has. */
const HELP = {
  ...Object.fromEntries(
    [
      'rm',
      'chmod',
      'chown',
      'cp',
      'mv',
      'shred',
      'truncate',
      'cat',
      'head',
      'tail',
      'grep',
      'rsync',
      'psql',
      'dropdb',
      'docker',
    ].map((name) => [name, '--help']),
  ),
  git: '--help-all',
};

test.runIf(isLinux)('each option is in the help of the real program', async () => {
  const sandbox = await sandboxFor(makeProject({}));
  const missing = [];
  let checked = 0;
  for (const [name, help] of Object.entries(HELP)) {
    const program = knownPrograms().get(name);
    for (const [words, { options = [] }] of Object.entries(program.commands ?? { '': program })) {
      const { stdout } = await sandbox.sh(`${name} ${words} ${help} 2>&1`);
      const lines = stdout.replaceAll('[no-]', '').split('\n');
      if (!lines.some((line) => /^\s*usage:/i.test(line) && line.includes(words))) continue;
      for (const option of options) {
        const spellings = option
          .replace(' =', '')
          .replace(/^--no-/, '--(no-)?')
          .split(' ');
        const isListed = (line) => spellings.every((one) => new RegExp(`(^|[\\s,[(|])${one}(?![\\w-])`).test(line));
        if (!lines.some(isListed)) missing.push(`${name} ${words} ${option}`);
        checked += 1;
      }
    }
  }
  expect(missing).toEqual([]);
  expect(checked).toBeGreaterThan(50);
});
