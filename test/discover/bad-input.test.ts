import { execFileSync } from 'node:child_process';
import { symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dependenciesIn } from '../../src/discover/uses/dependencies.ts';
import { portableRules } from '../../src/rules/portable/index.ts';
import { wiringRules } from '../../src/rules/wiring/index.ts';
import { find, folderOf, frontmatter, idsOf, MARKED, wiring } from './support.ts';

const SETTINGS = '.claude/settings.json';
const AGENT = '.claude/agents/a.md';

/** Everything that reads a project's files. */
function readAll(root) {
  const project = find(root);
  project.hooks.forEach(dependenciesIn(project));
  return { project, seen: [...wiringRules, ...portableRules].flatMap((rule) => [...(rule.inspect?.(project) ?? [])]) };
}

test.each([
  ['a FIFO', (path) => execFileSync('mkfifo', [path]), 'not a regular file'],
  ['a loop of links', (path) => symlinkSync(path, path), 'too many symbolic links'],
  ['a link to nothing', (path) => symlinkSync('gone', path), 'no such file'],
  ['a huge file', (path) => writeFileSync(path, '') ?? truncateSync(path, 2 ** 30), 'limit of 16 MB'],
  ['deep JSON', (path) => writeFileSync(path, '['.repeat(1e6)), 'limit of 200 levels'],
])('%s in place of the settings is one problem, and the rest is found', (_, make, cause) => {
  const root = folderOf({ '.claude/hooks/m.sh': MARKED });
  make(join(root, SETTINGS));
  const project = find(root);
  expect(project.problems).toEqual([{ file: SETTINGS, cause: expect.stringContaining(cause) }]);
  expect(idsOf(project)).toEqual(['.claude/hooks/m.sh']);
});

test('a FIFO for a script, and a loop of folders, hold nothing up', () => {
  const root = folderOf({ [SETTINGS]: wiring('sh .claude/pipe.sh') });
  execFileSync('mkfifo', [join(root, '.claude/pipe.sh')]);
  symlinkSync('..', join(root, '.claude/up'));
  symlinkSync('.', join(root, '.claude/here'));
  expect(readAll(root).project).toMatchObject({
    hooks: [{}],
    problems: [{ file: '.claude/pipe.sh', cause: 'not a regular file' }],
  });
});

const aliasBomb = Array.from({ length: 30 }, (_, n) => `  a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');

test.each([
  ['binary', SETTINGS, '\0\x01\x02{"'],
  ['cut off', SETTINGS, wiring('echo').slice(0, -20)],
  ['not an object', SETTINGS, '[]'],
  ['badly quoted', AGENT, frontmatter('"$X"/a.sh')],
  ['a bomb of aliases', AGENT, `---\nhooks:\n  a0: &a0 [x]\n${aliasBomb}\n---\n`],
  ['deep block YAML', AGENT, `---\nhooks:\n  ${'- '.repeat(50_000)}x\n---\n`],
])('a file that is %s gets one line', (_, name, text) => {
  const { project, seen } = readAll(folderOf({ [name]: text }));
  expect([...seen.map(({ place }) => place.file), ...project.problems.map(({ file }) => file)]).toEqual([name]);
});

test.each([
  '(',
  '$(',
  '"$(',
  '${x:-',
  'a|',
  'a&&',
  'env ',
  'sh -c ',
  'a/',
  '"',
  "'",
  '\\',
  '<<A',
  '[[ ',
  '{',
  'import ',
  ' ',
  '\n',
  'a b ',
  '$((',
  'a;',
  'import (',
])(
  'a long run of %j is read in a command, a script and a matcher',
  (piece) => {
    const text = piece.repeat(20_000 / piece.length);
    const scripts = ['a.sh', 'a.py', 'a.js', 'a.rb'].map((name) => [
      name,
      `${text}\n"""\`\n# CLAUDE_HOOK_SELFTEST\n// CLAUDE_HOOK_SELFTEST\n`,
    ]);
    const commands = [text, { command: 'true', if: text }, 'sh a.sh', 'python3 a.py', 'node a.js', 'ruby a.rb'];
    const root = folderOf({
      ...Object.fromEntries(scripts),
      [SETTINGS]: wiring(commands, { matcher: text }),
      [AGENT]: frontmatter(text),
    });
    expect(readAll(root).project.hooks.length).toBeGreaterThanOrEqual(commands.length);
  },
  20_000,
);

const pieces = (...texts) => fc.array(fc.constantFrom(...texts), { maxLength: 14 }).map((parts) => parts.join(''));
const shell = pieces(
  ...' \n;|&()"\'`$\\{}<>~=/.*#\0'.split(''),
  'cd ',
  'sh ',
  '-c ',
  'env ',
  'uv run ',
  'a.sh',
  '$HOME',
  '$(',
  '[[',
  'if ',
  '<<E',
  'python3 -m ',
  '__proto__',
);
const matcher = pieces(
  ...'|,()[]{}^$.*+?\\ '.split(''),
  'Bash',
  'edit',
  'mcp__',
  '(?<n>',
  '\\k<n>',
  '\\1',
  '(?=',
  'constructor',
);
const key = fc.constantFrom(
  'hooks',
  'type',
  'command',
  'args',
  'matcher',
  'if',
  'timeout',
  'env',
  'PreToolUse',
  'Stop',
  'url',
  '__proto__',
);
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 6 },
    fc.constantFrom(null, true, 0, 5000, '', 'command', 'http', 'Bash'),
    fc.array(tie('json'), { maxLength: 2 }),
    fc.dictionary(key, tie('json'), { maxKeys: 3 }),
  ),
}));
const damaged = (text) =>
  fc
    .tuple(
      fc.nat(text.length),
      fc.nat(12),
      fc.oneof(
        shell,
        json.map((value) => JSON.stringify(value)),
      ),
    )
    .map(([at, length, added]) => text.slice(0, at) + added + text.slice(at + length));

test.each([
  ['command strings', SETTINGS, fc.array(shell, { minLength: 5 }).map((commands) => wiring(commands))],
  [
    'matchers and if',
    SETTINGS,
    fc.tuple(matcher, fc.array(matcher)).map(([matcher, rules]) =>
      wiring(
        rules.map((rule) => ({ command: 'x', if: rule })),
        { matcher },
      ),
    ),
  ],
  [
    'handlers of any shape',
    SETTINGS,
    fc.array(fc.dictionary(key, json)).map((handlers) => wiring(handlers, { event: 'Stop' })),
  ],
  ['JSON of any shape', '.claude-plugin/plugin.json', json.map((hooks) => JSON.stringify({ hooks }))],
  ['damaged JSON', SETTINGS, damaged(wiring('echo', { matcher: 'Bash' }))],
  ['damaged frontmatter', AGENT, damaged(frontmatter('echo'))],
  ['scripts', 'a.sh', fc.tuple(shell, shell).map((halves) => halves.join('\n# CLAUDE_HOOK_SELFTEST\n'))],
])('%s never crash a reader, and every place lies in its file', (_, name, texts) => {
  const root = folderOf({ [name]: '' });
  const property = fc.property(texts, (text) => {
    writeFileSync(join(root, name), text);
    const { project, seen } = readAll(root);
    for (const place of [
      ...seen.map(({ place }) => place),
      ...project.hooks.flatMap(({ wiring }) => wiring?.place ?? []),
    ]) {
      expect(place.column - 1).toBeLessThanOrEqual(text.split('\n')[place.line - 1].length);
    }
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 80) });
});
