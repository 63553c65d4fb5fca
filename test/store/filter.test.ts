import { expect, test } from 'vitest';
import { discover } from '../../src/discover/discover.ts';
import { applySettings } from '../../src/store/filter.ts';
import { readSettings } from '../../src/store/settings.ts';
import { makeProject } from '../helpers/project.ts';
import { aFinding } from '../helpers/report.ts';

function levels({ settings = {}, line = '' }) {
  const files = { 'hook-selftests.json': JSON.stringify(settings) };
  const root = makeProject({ wire: { event: 'Stop' }, script: `#!/bin/sh\n${line}\n`, files }, { withGit: false });
  const project = discover({ cwd: root });
  const place = { hook: project.hooks[0].id, file: '.claude/hooks/hook' };
  const findings = ['guard/bypass', 'input/slow'].map((rule) => aFinding({ rule, ...place }));
  return applySettings(findings, readSettings(root), project).map(({ rule, severity }) => `${rule} ${severity}`);
}

test('levels are set for the project, and for one hook over that', () => {
  const rules = { 'guard/bypass': 'error', 'input/slow': 'off' };
  expect(levels({ settings: { rules } })).toEqual(['guard/bypass error']);
  const hooks = { hook: { rules: { 'input/slow': 'note' } } };
  expect(levels({ settings: { rules, hooks } })).toEqual(['guard/bypass error', 'input/slow note']);
});

test('an ignored path has no findings', () => {
  expect(levels({ settings: { ignore: ['.claude/hooks/'] } })).toEqual([]);
});

test.each([
  ['# hook-selftests: ignore guard/bypass', ['input/slow warning']],
  ['exit 0 # hook-selftests: ignore guard/bypass because it is only a reminder\r', ['input/slow warning']],
  ['# hook-selftests: ignore input/slow, guard/bypass', []],
  ['# hook-selftests: ignore guard/bypasses', ['guard/bypass warning', 'input/slow warning']],
  ['echo "hook-selftests: ignore guard/bypass"', ['guard/bypass warning', 'input/slow warning']],
])('%s', (line, left) => {
  expect(levels({ line })).toEqual(left);
});
