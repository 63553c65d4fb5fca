import { expect, test } from 'vitest';
import { check } from '../../../src/api/check.ts';
import { makeProject } from '../../helpers/project.ts';

const SCRIPT = `#!/bin/sh\ngrep -qE 'publish|[.]env' && { echo No. >&2; exit 2; }\nexit 0\n`;
const COMMAND = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/hook';

async function checked(settings, matchers = ['Bash'], options = {}) {
  const groups = matchers.map((matcher) => ({
    matcher,
    hooks: [{ type: 'command', command: `${COMMAND} ${matcher}` }],
  }));
  const files = {
    '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse: groups } }),
    'hook-selftests.json': JSON.stringify({ version: 1, hooks: { '.claude/hooks/hook': settings } }, null, 1),
  };
  const report = await check({ cwd: makeProject({ script: SCRIPT, files }), ...options });
  return { hooks: report.hooks, findings: report.findings.filter(({ rule }) => rule === 'guard/case') };
}

test('reports the case that is not met, at its line, and gives each case to the wiring that it reaches', async () => {
  const cases = [
    { command: 'npm publish', expect: 'block' },
    { path: '.env', expect: 'block' },
    { command: 'ls', expect: 'proceed' },
    { command: 'twine upload', expect: 'block' },
  ];
  const { findings } = await checked({ cases }, ['Bash', 'Write']);
  expect(findings).toMatchObject([
    { file: 'hook-selftests.json', line: 18, input: { tool_input: { command: 'twine upload' } } },
  ]);
});

test('says so where the matcher keeps a case from the hook', async () => {
  const { findings } = await checked({ cases: [{ path: '.env', expect: 'block' }] });
  expect(findings).toMatchObject([{ message: expect.stringContaining('keeps the hook from starting') }]);
});

test('tries a whole pack however few runs there are, and names one that does not exist', async () => {
  const { hooks, findings } = await checked({ refuse: ['publishing', 'secret'] }, ['Bash'], {
    command: 'fuzz',
    runs: 20,
  });
  const [row] = hooks[0].packs;
  expect(row.total).toBeGreaterThan(30);
  expect(row.caught + row.missed.length).toBe(row.total);
  expect(row.missed).toContain('twine upload dist/*');
  expect(row.missed).not.toContain('npm publish');
  expect(findings.map(({ message }) => message)).toEqual([
    `The hook lets through ${row.missed.length} of the ${row.total} actions of the pack "publishing".`,
    'There is no pack "secret". Did you mean "secrets"?',
  ]);
});
