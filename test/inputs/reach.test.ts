import { expect, test } from 'vitest';
import { exampleFiles } from '../../src/rules/example-files.ts';
import { jsonReport, makeProject, writeFiles } from '../helpers/project.ts';

test('an "if" rule with an absolute path into the project fires', async () => {
  const root = makeProject({});
  const wire = { event: 'PreToolUse', handler: { command: 'exit 2', if: `Write(/${root}/src/**)` } };
  writeFiles(root, exampleFiles({ wire }));
  expect((await jsonReport(root, ['fire', 'PreToolUse', '--write', 'src/a.ts'])).effect).toBe('block');
  expect((await jsonReport(root, ['fire', 'PreToolUse', '--write', 'a.ts'])).effect).toBe('proceed');
});
