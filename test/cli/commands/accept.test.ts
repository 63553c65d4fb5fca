import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BASELINE_FILE, readBaseline } from '../../../src/store/baseline.ts';
import { cli, git, jsonReport, makeProject, writeFiles } from '../../helpers/project.ts';

const MALFORMED = `#!/bin/sh\ncat >/dev/null\necho '{"decision": "block",}'\n`;
const SOUND = '#!/bin/sh\ncat >/dev/null\n';

function projectOf(scripts) {
  const hooks = Object.keys(scripts).map((name) => ({ type: 'command', command: `"$CLAUDE_PROJECT_DIR"/${name}` }));
  const settings = JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks }] } });
  return makeProject({ files: { '.claude/settings.json': settings, ...scripts } });
}

const filesIn = (root) => readBaseline(root).map(({ file }) => file);

test('after accept only a new finding counts, and a mended one is reported as stale', async () => {
  const root = projectOf({ 'a.sh': MALFORMED, 'b.sh': MALFORMED, 'c.sh': SOUND });
  expect((await cli(root, ['accept'])).stdout).toMatch(
    /^\+ \w+ {2}answer\/malformed {2}a\.sh\n.*holds 2 findings: 2 added/s,
  );
  expect(git(root, 'status', '--porcelain', '--ignored')).toBe(`?? ${BASELINE_FILE}`);

  writeFiles(root, { 'a.sh': MALFORMED.replace('\n', '\n# A moved line.\n'), 'b.sh': SOUND, 'c.sh': MALFORMED });
  expect(await jsonReport(root)).toMatchObject({
    findings: [{ file: 'c.sh' }],
    baseline: { accepted: 1, stale: [{ file: 'b.sh' }] },
  });
});

test('accept on one script keeps the entries of the others', async () => {
  const root = projectOf({ 'a.sh': MALFORMED, 'b.sh': MALFORMED });
  await cli(root, ['accept', 'a.sh']);
  await cli(root, ['accept', 'b.sh']);
  expect(filesIn(root)).toEqual(['a.sh', 'b.sh']);
  writeFiles(root, { 'a.sh': SOUND, 'b.sh': SOUND });
  expect((await cli(root, ['accept', 'b.sh'])).stdout).toContain('0 added, 1 removed');
  expect(filesIn(root)).toEqual(['a.sh']);
});

test('a newer baseline gets one line, and is kept', async () => {
  const root = projectOf({ 'a.sh': SOUND });
  writeFiles(root, { [BASELINE_FILE]: '{"version": 3}' });
  const stderr = expect.stringMatching(
    /^hook-selftests: hook-selftests\.baseline\.json:1:2: .* Upgrade hook-selftests\.$/,
  );
  expect(await cli(root, ['accept'])).toMatchObject({ exitCode: 2, stderr });
  expect(readFileSync(join(root, BASELINE_FILE), 'utf8')).toBe('{"version": 3}');
});
