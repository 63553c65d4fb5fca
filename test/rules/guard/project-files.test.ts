import { expect, test } from 'vitest';
import { bashHook, reporterFor } from './support.ts';

const OTHERS = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`src/page-${index}.ts`, '']));

async function lookAlikes(test, files) {
  const script = bashHook(`${test} && refuse "That holds secrets."`);
  const { findings } = await reporterFor('overblock')(script, { matcher: 'Read', files });
  return findings.map(({ severity, input }) => `${severity} ${input.tool_input.file_path.replace('@PROJECT@/', '')}`);
}

test('a made-up look-alike is a note where the files of the project show none', async () => {
  expect(await lookAlikes('[[ $text == *.env* ]]', OTHERS)).toEqual(['note app.environment.ts']);
  expect(await lookAlikes('[[ $text == *.env* ]]', {})).toEqual(['warning app.environment.ts']);
});

test('a look-alike that the project has is a warning', async () => {
  expect(await lookAlikes('grep -qF .env <<<"$text"', { ...OTHERS, 'src/mail.envelope.ts': '' })).toEqual([
    'warning src/mail.envelope.ts',
  ]);
});

test('so is a file that only a bare dot finds', async () => {
  expect(await lookAlikes('grep -q .env <<<"$text"', { ...OTHERS, 'src/vite-env.d.ts': '' })).toEqual([
    'warning src/vite-env.d.ts',
  ]);
});
