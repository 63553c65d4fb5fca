import { expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { makeProject } from '../helpers/project.ts';

test('a case of the settings has a scene of its own, and checks what the hook writes', async () => {
  const script = '#!/bin/sh\nlinter >>report.txt && git diff --cached --name-only >~/staged\n';
  const linter = (exit) => ({ programs: { linter: { exit, output: `exit ${exit}. ` } } });
  const cases = [
    { scene: { ...linter(0), staged: { 'a.txt': '' } }, writes: { '~/staged': 'a.txt', 'other.txt': false } },
    { scene: { ...linter(0), before: [{ event: 'Stop', fields: {} }] }, writes: { '*.txt': 'exit 0. exit 0.' } },
    { scene: linter(1), writes: { '~/staged': '' } },
    { scene: linter(0), writes: { 'report.txt': 'exit 1', '~/staged': false } },
  ].map((given) => ({ ...given, expect: 'proceed' }));
  const files = { 'hook-selftests.json': JSON.stringify({ hooks: { '.claude/hooks/hook': { cases } } }, null, 1) };
  const cwd = makeProject({ wire: { event: 'Stop' }, script, files });

  const { findings } = await check({ cwd, rules: ['guard/case'] });
  expect(findings.map(({ message }) => message)).toEqual([
    'The hook does not write ~/staged.',
    'The hook writes report.txt without "exit 1". The hook writes ~/staged, and the case expects it not to.',
  ]);
});
