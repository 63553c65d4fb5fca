import { expect, test } from 'vitest';
import { check } from '../../../src/api/check.ts';
import { makeProject } from '../../helpers/project.ts';
import { bash, python } from '../support.ts';

const WEB = '/Users/ann/code/shop/apps/web';

async function findingsOn(script) {
  const wire = { event: 'PostToolUse', matcher: 'Edit' };
  const { findings } = await check({ cwd: makeProject({ wire, script, files: { 'apps/web/package.json': '{}' } }) });
  return findings.filter(({ severity }) => severity !== 'note').map(({ cause, line }) => `${line} ${cause}`);
}

test('a script that changes to one checkout is tried in this one', async () => {
  const script = bash(`cd ${WEB} 2>/dev/null || exit 0\necho "Remember to rebuild the client."`);
  expect(await findingsOn(script)).toEqual(['2 checkout in script', '3 stdout']);
});

test('so is one that waits for the files of that checkout', async () => {
  const script = python(`if event["tool_input"]["file_path"].startswith("${WEB}"):\n    subprocess.run(["zonkfmt"])`);
  expect(await findingsOn(script)).toEqual(['4 checkout in script']);
});

test('a fallback is no fault, and nor is another folder', async () => {
  expect(await findingsOn(bash(`cd "\${CLAUDE_PROJECT_DIR:-${WEB}}" || exit 0\nzonkfmt`))).toEqual([]);
  expect(await findingsOn(bash('[ -d /Users/ann/code/notes/apps ] || exit 0\nzonkfmt'))).toEqual([]);
});
