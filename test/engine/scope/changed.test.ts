import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { findScope } from '../../../src/engine/scope/scope.ts';
import { quote } from '../../../src/support/shell/quote.ts';
import { folderOf, SCRIPT, wiring } from '../../discover/support.ts';
import { BIN, git, scratchFolder, writeFiles } from '../../helpers/project.ts';

const FILES = {
  '.claude/settings.json': wiring([
    'sh h/shell.sh',
    'python3 h/python.py --conf conf/python.toml',
    'node h/node.mjs',
    'guard',
  ]),
  'h/shell.sh':
    '. "$(dirname "$0")/common.sh"\ngrep -rf "$CLAUDE_PROJECT_DIR"/policy/deny local.txt\nsh "check-$1.sh"\n',
  'h/common.sh': 'cat "$HOME/x" data/wörds.txt\n',
  'h/python.py': 'from helpers import deep\n',
  'h/helpers/deep.py': 'import deeper\n',
  'h/helpers/deeper.py': '',
  'h/node.mjs': "import { a } from '../lib/a.js';\n",
  'lib/a.ts': '',
  'bin/guard': SCRIPT,
  'policy/deny/one': '',
  'data/wörds.txt': '',
  'p/hooks/hooks.json': wiring('"${CLAUDE_PLUGIN_ROOT}"/plugin.sh'),
  'p/plugin.sh': '#!/bin/sh\nfor part in "$(dirname "$0")"/*.sh; do :; done\n',
  'README.md': '',
};
const IN_SETTINGS = ['guard', 'node.mjs', 'python.py', 'shell.sh'];
const ALL = ['guard', 'node.mjs', 'plugin.sh', 'python.py', 'shell.sh'];

const committed = (files = {}) => folderOf({ ...FILES, ...files }, { withGit: true });
const affected = (root, ref = 'HEAD') =>
  findScope({ cwd: root, changed: ref })
    .chosen.map(({ id }) => basename(id))
    .sort();

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['README.md', []],
  ['src/new.ts', []],
  ['h/node.mjs', ['node.mjs']],
  ['h/common.sh', ['shell.sh']],
  ['data/wörds.txt', ['shell.sh']],
  ['policy/deny/new', ['shell.sh']],
  ['local.txt', ['shell.sh']],
  ['check-new.sh', ['shell.sh']],
  ['h/helpers/deeper.py', ['python.py']],
  ['conf/python.toml', ['python.py']],
  ['lib/a.ts', ['node.mjs']],
  ['p/new.sh', ['plugin.sh']],
  ['p/package-lock.json', ['plugin.sh']],
  ['p/.claude-plugin/plugin.json', ['plugin.sh']],
  ['.claude/settings.local.json', IN_SETTINGS],
  ['uv.lock', ALL],
  ['hook-selftests.json', ALL],
  ['hook-selftests.baseline.json', ALL],
])('writing %s affects %j', (name, expected) => {
  const root = committed();
  writeFiles(root, { [name]: '{}' });
  expect(affected(root)).toEqual(expected);
});

test.each([
  ['h/common.sh', ['shell.sh']],
  ['h/node.mjs', ['node.mjs']],
  ['h/helpers', ['python.py']],
  ['policy', ['shell.sh']],
  ['bin/guard', ['settings.json']],
])('deleting %s affects %j', (name, expected) => {
  const root = committed();
  rmSync(join(root, name), { recursive: true });
  expect(affected(root)).toEqual(expected);
});

const SOURCE_ALL = 'do . "$part"; done';

function hooksThat(line) {
  const hooks = Object.fromEntries(['a', 'b'].map((name) => [`.claude/hooks/${name}.sh`, `#!/bin/bash\n${line}\n`]));
  const settings = wiring(Object.keys(hooks).map((name) => `bash ${name}`));
  const library = { '.claude/lib/one.sh': 'cat rules.txt\n', 'rules.txt': '' };
  return folderOf({ ...hooks, ...library, '.claude/settings.json': settings }, { withGit: true });
}

function affectedBy(root, name) {
  writeFiles(root, { [name]: '#!/bin/sh\n' });
  const ids = affected(root);
  git(root, 'stash', '-qu');
  return ids;
}

test.each([
  `for part in "$(dirname "$0")"/../lib/*.sh; ${SOURCE_ALL}; jq ".$1"`,
  `for part in "\${0%/*}"/../lib/*.sh; ${SOURCE_ALL}`,
  `DIR="$(cd -- "$(dirname "\${BASH_SOURCE[0]}")" >/dev/null && pwd)"\nfor part in "$DIR"/../lib/*; ${SOURCE_ALL}`,
  `readonly HOOKS="\${CLAUDE_PROJECT_DIR:-.}/.claude/hooks"\nfor part in $HOOKS/../lib/*.sh; ${SOURCE_ALL}`,
  `cd "$(dirname "$(readlink -f "$0")")/.."\nfor part in lib/*.sh; ${SOURCE_ALL}`,
])('hooks that load a library by %j are affected by it, and not by each other', (line) => {
  const root = hooksThat(line);
  expect(affectedBy(root, '.claude/hooks/a.sh')).toEqual(['a.sh']);
  expect(affectedBy(root, '.claude/lib/new.sh')).toEqual(['a.sh', 'b.sh']);
  expect(affectedBy(root, 'rules.txt')).toEqual(['a.sh', 'b.sh']);
});

test.each([
  'DIR=$(dirname "$0"); bash "$DIR/$1"',
  'HOOKS="$CLAUDE_PROJECT_DIR/.claude/hooks"; find "$HOOKS" -type f',
  'cd "$(dirname "$0")" && cat *.sh',
  'HERE=$(where_am_i); cat "$HERE"/*.sh',
  'DIR=.claude/hooks; python3 <<END\nimport os; os.listdir("$DIR")\nEND',
  'export DIR="$CLAUDE_PROJECT_DIR/.claude/hooks"; run-parts',
])('with %j, a new script beside them affects them all', (line) => {
  expect(affectedBy(hooksThat(line), '.claude/hooks/new.sh')).toEqual(['a.sh', 'b.sh']);
});

test.each(['git rev-parse --git-dir', 'mktemp -d'])(
  'a name below $(%s) is not taken for one beside the hook',
  (command) => {
    const root = hooksThat(`TOP=$(${command})\nSTATE="$TOP/check-$1"; cat "$STATE"`);
    expect(affectedBy(root, '.claude/hooks/check-new.sh')).toEqual([]);
  },
);

test('wiring, a rename, a lost run bit and an extra corpus count', () => {
  const root = committed({ 'hook-selftests.json': '{ "corpus": ["more"] }', 'more/x': '' });
  git(root, 'mv', 'lib/a.ts', 'lib/b.ts');
  chmodSync(join(root, 'p/plugin.sh'), 0o644);
  expect(affected(root)).toEqual(['node.mjs', 'plugin.sh']);
  git(root, 'reset', '-q', '--hard');
  writeFiles(root, { '.claude/settings.json': `${FILES['.claude/settings.json']}\n` });
  expect(affected(root)).toEqual(IN_SETTINGS);
  writeFiles(root, { 'more/y': '' });
  expect(affected(root)).toEqual(ALL);
});

test('a helper is followed through a link', () => {
  const root = committed({ 'shared/real.txt': '' });
  symlinkSync('shared/real.txt', join(root, 'local.txt'));
  git(root, 'add', '-A');
  git(root, 'commit', '-qm', 'Link');
  writeFiles(root, { 'shared/real.txt': 'x' });
  expect(affected(root)).toEqual(['shell.sh']);
});

test('a file that git ignores counts if it was touched after the commit', () => {
  const root = committed({ '.gitignore': 'local.txt\nnoise.log\n' });
  writeFiles(root, { 'local.txt': '', 'noise.log': '' });
  expect(affected(root)).toEqual(['shell.sh']);
});

test('with a ref, commits since then count too', () => {
  const root = committed();
  writeFiles(root, { 'lib/a.ts': 'x' });
  git(root, 'commit', '-qam', 'Edit');
  writeFiles(root, { 'h/common.sh': 'x' });
  expect([affected(root), affected(root, 'HEAD~1')]).toEqual([['shell.sh'], ['node.mjs', 'shell.sh']]);
  expect(() => affected(root, 'nowhere')).toThrow('no commit "nowhere"');
  expect(() => affected(root, '--all')).toThrow('no commit');
});

test('a project in a subfolder of its repository', () => {
  const top = folderOf(Object.fromEntries(Object.entries(FILES).map(([name, text]) => [`a b/${name}`, text])), {
    withGit: true,
  });
  writeFiles(top, { 'a b/lib/a.ts': 'x', 'h/common.sh': 'x' });
  expect(affected(join(top, 'a b'))).toEqual(['node.mjs']);
});

test('a linked worktree, with the variables of a git hook', () => {
  const root = committed();
  const linked = join(scratchFolder(), 'linked');
  git(root, 'worktree', 'add', '-q', '--detach', linked);
  writeFiles(root, { 'h/common.sh': 'x' });
  writeFiles(linked, { 'lib/a.ts': 'x' });
  vi.stubEnv('GIT_DIR', join(root, '.git/worktrees/linked'));
  vi.stubEnv('GIT_INDEX_FILE', '.git/index.lock');
  expect(affected(linked)).toEqual(['node.mjs']);
});

test('without git, or before the first commit, every hook is affected', () => {
  const root = folderOf(FILES);
  expect(affected(root)).toEqual(ALL);
  git(root, 'init', '-q');
  expect(affected(root)).toEqual(ALL);
});

test('git runs no filter or monitor, and leaves its index alone', () => {
  const root = committed({ '.gitattributes': '* filter=mine\n' });
  for (const key of ['filter.mine.clean', 'filter.mine.process', 'core.fsmonitor'])
    git(root, 'config', key, 'touch ran');
  git(root, 'config', 'filter.mine.required', 'true');
  utimesSync(join(root, 'h/common.sh'), 1, 1);
  const index = readFileSync(join(root, '.git/index'));
  expect(affected(root)).toEqual([]);
  expect(existsSync(join(root, 'ran'))).toBe(false);
  expect(readFileSync(join(root, '.git/index'))).toEqual(index);
});

test.each([[['-a']], [['lib/a.ts']]])('inside the pre-commit hook of git commit %j', (args) => {
  const root = committed();
  const report = join(scratchFolder(), 'report.json');
  const command = [
    process.execPath,
    BIN,
    'selftest',
    '--changed',
    '--format=json',

    '--output',
    report,
  ];
  writeFiles(root, {
    '.git/hooks/pre-commit': `#!/bin/sh\nHOME=${quote(scratchFolder())} ${command.map(quote).join(' ')}\n`,
  });
  writeFiles(root, {
    'h/python.py': '# CLAUDE_HOOK_SELFTEST\n',
    'h/node.mjs':
      "// CLAUDE_HOOK_SELFTEST\nif (process.env.CLAUDE_HOOK_SELFTEST) console.log('ok');\nelse import('../lib/a.js');\n",
  });
  git(root, 'commit', '-qam', 'Mark', '--no-verify');
  writeFiles(root, { 'lib/a.ts': 'x' });
  git(root, 'commit', '-qm', 'Edit', ...args);
  const marked = JSON.parse(readFileSync(report, 'utf8')).hooks.filter(({ selftest }) => selftest !== 'absent');
  expect(marked.map(({ script, selftest }) => `${script} ${selftest}`)).toEqual([
    'h/python.py not-run',
    'h/node.mjs passed',
  ]);
});
