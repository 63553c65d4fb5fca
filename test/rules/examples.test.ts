import { describe, expect, test } from 'vitest';
import { check } from '../../src/api/check.ts';
import { RULES } from '../../src/rules/index.ts';
import { jsonReport, makeProject } from '../helpers/project.ts';

describe.each(RULES.map((rule) => [rule.id, rule]))('%s', (id, { example: { fires, mended } }) => {
  async function rulesFoundIn(example) {
    const cwd = makeProject(example);
    const { findings } = example.args ? await jsonReport(cwd, example.args) : await check({ cwd, rules: [id] });
    return findings.map(({ rule }) => rule);
  }

  test('fires on its example', async () => {
    expect(await rulesFoundIn(fires)).toContain(id);
  });

  test('is quiet on the mended one', async () => {
    expect(await rulesFoundIn({ ...fires, ...mended, files: { ...fires.files, ...mended.files } })).not.toContain(id);
  });
});
