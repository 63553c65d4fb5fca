import { mkdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isIgnored, readSettings, refuseStrayEntries, settingsFor } from '../../src/store/settings.ts';
import { scratchFolder, writeFiles } from '../helpers/project.ts';

const VERSION_1 = readFileSync(new URL('fixtures/version-1/hook-selftests.json', import.meta.url), 'utf8');
const RULE_IDS = ['guard/bypass', 'portable/macos'];
const guard = { id: 'PreToolUse:guard', script: { file: '.claude/hooks/guard.sh' } };

function projectWith(settings, files = {}) {
  const root = scratchFolder();
  const text = typeof settings === 'string' || Buffer.isBuffer(settings) ? settings : JSON.stringify(settings, null, 2);
  writeFiles(root, { 'hook-selftests.json': text, 'corpus/own.json': '{}', ...files });
  return root;
}

const read = (settings, files) => readSettings(projectWith(settings, files), RULE_IDS);
const forHook = (entry) => ({ hooks: { 'guard.sh': entry } });
const inScene = (scene) => forHook({ scenes: { one: scene } });

test('a project without settings has the defaults', () => {
  const settings = readSettings(scratchFolder());
  expect(settingsFor(settings, guard)).toEqual({ scenes: [], cases: [], packs: [], rules: {} });
  expect(isIgnored(settings, 'a.sh')).toBe(false);
});

test.each([
  ['as written', VERSION_1],
  ['with a BOM and CRLF', `\uFEFF${VERSION_1.replaceAll('\n', '\r\n')}`],
  ['with a comment and a trailing comma', VERSION_1.replace('["git"]', '["git",] /* all of it */')],
])('a file of version 1 opens %s', (_, text) => {
  const root = projectWith(text);
  const settings = readSettings(root, RULE_IDS);
  const files = { 'uv.lock': '', '@HOME@/.policy': 'strict' };
  const scene = { files, branch: 'release/1', dirty: true, cwd: 'src', env: { STAGE: 'prodüction' } };
  const place = (line, column = 9) => ({ file: 'hook-selftests.json', line, column });
  expect(settings.corpus).toEqual([join(root, 'corpus')]);
  expect(settingsFor(settings, guard)).toEqual({
    scenes: [{ scene, transcript: 'long' }],
    cases: [
      {
        subject: { kind: 'command', text: 'git push' },
        fields: {},
        scene,
        transcript: 'long',
        expect: 'block',
        place: place(19),
      },
      {
        subject: { kind: 'path', text: '@PROJECT@/config/.env' },
        fields: {},
        tool: 'Write',
        expect: 'ask',
        place: place(20),
      },
      {
        subject: { kind: 'prompt', text: 'hello' },
        fields: {},
        event: 'UserPromptSubmit',
        expect: 'proceed',
        place: place(21),
      },
      { fields: { tool_name: 'WebFetch' }, expect: 'allow', place: place(22) },
    ],
    packs: [{ name: 'git', place: place(24, 18) }],
    rules: { 'guard/bypass': 'note', 'portable/macos': 'off' },
  });
});

test.each([
  ['.claude/hooks/guard.sh', true],
  ['./.claude/hooks/guard.sh', true],
  ['guard.sh', true],
  ['**/*.sh', true],
  ['.claude/hooks/', true],
  ['PreToolUse:guard', true],
  ['hooks/guard.sh', false],
  ['Guard.sh', false],
])('the key %s names the hook: %s', (key, named) => {
  expect(settingsFor(read({ hooks: { [key]: { refuse: ['git'] } } }), guard).packs.length > 0).toBe(named);
});

test('a case for one event is not given to the same script on another', () => {
  const { cases } = settingsFor(read(VERSION_1), { ...guard, wiring: { event: 'PreToolUse' } });
  expect(cases.map((given) => given.expect)).toEqual(['block', 'ask', 'allow']);
});

test('paths are ignored as in .gitignore', () => {
  const settings = read({ ignore: ['vendor/', '*.py', '!keep.py'] });
  const files = ['vendor/a/b.sh', 'a/b.py', 'keep.py', 'vendored.sh', '/etc/claude-code/a.py'];
  expect(files.filter(settings.ignores)).toEqual(['vendor/a/b.sh', 'a/b.py']);
});

test('a transcript is read from the project', () => {
  const settings = read(inScene({ transcript: 'talk.jsonl' }), { 'talk.jsonl': '{"type":"user"}\n' });
  expect(settingsFor(settings, guard).scenes[0].transcript).toEqual({ text: '{"type":"user"}\n' });
});

describe('a mistake gets its line and cause', () => {
  test.each([
    [{ ignroe: [] }, ':2:3: Unknown key "ignroe". Did you mean "ignore"?'],
    [{ rules: { 'guard/bypas': 'off' } }, ':3:5: Unknown rule "guard/bypas". Did you mean "guard/bypass"?'],
    [{ rules: { 'guard/bypass': 2 } }, ':3:5: Unknown level 2. Use one of: error, warning, note, off.'],
    [{ rules: { 'guard/bypass': 'warn' } }, ':3:5: Unknown level "warn".'],
    [{ ignore: 'vendor' }, ':2:3: Expected array, got "vendor".'],
    [{ hooks: [{}] }, ':2:3: Expected object, got an array.'],
    [{ version: 2, novelty: 1 }, ':2:3: This file is of version 2, and this release reads version 1.'],
    [{ corpus: ['gone'] }, ':3:5: "gone" does not exist in the project.'],
    [{ corpus: ['a/../../b'] }, ':3:5: A path must not climb with "..".'],
    [{ corpus: ['/etc'] }, ':3:5: This path leaves the project.'],
    [forHook({ cases: [{ command: 'ls' }] }), ':5:9: "expect" is missing.'],
    [forHook({ cases: [{ command: 'ls', path: 'a', expect: 'block' }] }), ':5:9: A case takes only one of'],
    [forHook({ cases: [{ expect: 'deny' }] }), ':6:11: Unknown effect "deny". Use one of: proceed, allow'],
    [forHook({ cases: [{ input: { tool_input: 'ls' }, expect: 'block' }] }), ':7:13: Expected object, got "ls".'],
    [
      forHook({ scenes: { main: {} }, cases: [{ scene: 'mian', expect: 'ask' }] }),
      'no scene "mian". Did you mean "main"?',
    ],
    [inScene({ files: { '../up': '' } }), ':7:13: A path must not climb'],
    [inScene({ files: { '~/../up': '' } }), ':7:13: A path must not climb'],
    [inScene({ cwd: '/' }), ':6:11: This path leaves the project.'],
    [inScene({ branch: '--force' }), ':6:11: Git allows no such branch name.'],
    ['{\n"rules": {},\n"rules": {}}', ':3:1: "rules" is given twice.'],
    ['{\n"rules": {}\n"ignore": []}', ':3:1: Not valid JSON: comma expected.'],
    ['{\n<<<<<<< HEAD\n}', ':2:1: Not valid JSON: an unresolved merge conflict.'],
    ['', ':1:1: Not valid JSON: value expected.'],
    ['null', ':1:1: Expected object, got null.'],
    ['[]', ':1:1: Expected object, got an array.'],
    [
      Buffer.from('{"ignore":["\xe9"]}', 'latin1'),
      ': cannot be read: The encoded data was not valid for encoding utf-8',
    ],
  ])('%j', (settings, message) => {
    expect(() => read(settings)).toThrow(message);
  });

  test('all of them at once', () => {
    expect(() => read({ ignore: 1, corpus: 2 })).toThrow(/^hook-selftests.json:2:3: .*\nhook-selftests.json:3:3: /);
  });

  test('a link out of the project', () => {
    const root = projectWith({ corpus: ['out'] });
    symlinkSync(scratchFolder(), join(root, 'out'));
    expect(() => readSettings(root)).toThrow(':3:5: "out" links to outside the project.');
  });

  test('an entry or a case that reaches no hook', () => {
    const misnamed = read({ hooks: { '.claude/hooks/gaurd.sh': {} } });
    expect(() => refuseStrayEntries(misnamed, [guard])).toThrow(
      'names no hook. Did you mean ".claude/hooks/guard.sh"?',
    );
    const wired = { ...guard, wiring: { event: 'PreToolUse' } };
    expect(() => refuseStrayEntries(read(VERSION_1), [wired])).toThrow(
      ':21:9: This hook is not wired to "UserPromptSubmit".',
    );
    expect(() => refuseStrayEntries(read(VERSION_1), [guard])).not.toThrow();
  });
});

test('a file past the limits, or no file at all, is refused', () => {
  expect(() => read('['.repeat(1_000_000))).toThrow(':1:65: Nested deeper than the limit of 64.');
  const root = projectWith({});
  truncateSync(join(root, 'hook-selftests.json'), 17 * 1024 * 1024);
  expect(() => readSettings(root)).toThrow('larger than the limit of 16 MB');
  mkdirSync(join(root, 'corpus/hook-selftests.json'));
  expect(() => readSettings(join(root, 'corpus'))).toThrow('not a regular file');
});
