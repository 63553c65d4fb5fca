import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { addToYaml } from '../../src/init/add-to-yaml.ts';

const addRepo = (text) => addToYaml(text, ['repos'], [{ repo: 'local' }]);
const addCommand = (text) => addToYaml(text, ['pre-commit', 'commands'], { ours: { run: 'x' } });

test.each([
  ['repos:\n- repo: a # why\n', 'repos:\n- repo: a # why\n- repo: local\n'],
  ['repos:\n    -   repo: "a"\n\n# tail\nci: {}\n', 'repos:\n    -   repo: "a"\n    - repo: local\n\n# tail\nci: {}\n'],
  ['\uFEFFrepos:\r\n  - repo: é\r\n', '\uFEFFrepos:\r\n  - repo: é\r\n  - repo: local\r\n'],
  ['repos:\n  - repo: a', 'repos:\n  - repo: a\n  - repo: local\n'],
  ['repos:\n  - x: |\n      text\n', 'repos:\n  - x: |\n      text\n  - repo: local\n'],
  ['# only a comment\n', '# only a comment\nrepos:\n  - repo: local\n'],
  ['', 'repos:\n  - repo: local\n'],
])('lines are added to %j, and no other changes', (before, after) => {
  expect(addRepo(before)).toBe(after);
});

test.each(['# head\nrepos: [] # none yet\n', '# head\nrepos: # none yet\n', '# head\r\nrepos:\r\n  # none yet\r\n'])(
  '%j keeps its comments',
  (before) => {
    const after = addRepo(before);
    expect(parse(after)).toEqual({ repos: [{ repo: 'local' }] });
    expect(after).toMatch(/# head[\s\S]*# none yet/);
    expect(after.includes('\r\n')).toBe(before.includes('\r\n'));
  },
);

test('missing keys are made on the way', () => {
  expect(addCommand('pre-commit:\n  parallel: true\npre-push: {}\n')).toBe(
    'pre-commit:\n  parallel: true\n  commands:\n    ours:\n      run: x\npre-push: {}\n',
  );
});

test.each([
  ['pre-commit:\n  a: [\n', /^It is not valid YAML: .* at line 3, column 1\.$/],
  ['pre-commit: 5\n', 'Its pre-commit is not of the usual shape.'],
  ['a: &a {}\npre-commit: *a\n', 'Its pre-commit is not of the usual shape.'],
  ['a: &a { commands: {} }\npre-commit:\n  <<: *a\n', 'Its pre-commit is not of the usual shape.'],
  ['- 1\n', 'Its top level is not of the usual shape.'],
  ['a: *nowhere\n', 'It is not valid YAML'],
  ['pre-commit:\n  commands:\n    ours: {}\n', 'It has another "ours" already.'],
])('%j is refused', (text, message) => {
  expect(() => addCommand(text)).toThrow(message);
});

test('in any style of YAML, the one item is added and all else reads the same', () => {
  const value = fc
    .json({ maxDepth: 2 })
    .map(JSON.parse)
    .filter((json) => !JSON.stringify(json).includes('__proto__'));
  const style = fc.record({
    indent: fc.integer({ min: 2, max: 6 }),
    indentSeq: fc.boolean(),
    collectionStyle: fc.constantFrom('any', 'flow'),
  });
  const property = fc.property(value, fc.array(value, { maxLength: 3 }), value, style, (a, repos, z, options) => {
    const text = stringify({ a, repos, z }, options);
    const before = parse(text);
    expect(parse(addRepo(text))).toEqual({ ...before, repos: [...before.repos, { repo: 'local' }] });
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
