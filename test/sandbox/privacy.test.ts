import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { discover } from '../../src/discover/discover.ts';
import { sandboxFor as sandboxOf } from '../../src/exec/sandbox.ts';
import { ownWrites } from '../../src/sandbox/writes.ts';
import { MARKED, wiring } from '../discover/support.ts';
import { git, jsonReport, makeProject, scratchFolder, writeFiles } from '../helpers/project.ts';
import { ALL_BACKENDS, sandboxFor, shell } from '../helpers/sandbox.ts';

afterEach(() => vi.unstubAllEnvs());

const LOGGER = '#!/bin/sh\necho ran >>"$(dirname "$0")/seen.log" && cat "$(dirname "$0")/seen.log"\n';
const CONVERSATIONS = { 'projects/p/1.jsonl': 'private', 'plans/a.md': 'private', '.credentials.json': 'private' };

function homeWith(files) {
  const home = scratchFolder();
  writeFiles(home, files);
  vi.stubEnv('HOME', home);
  return home;
}

/** The sandbox that a run from `cwd` would open. */
async function opened(cwd, backend, user = false) {
  const project = discover({ cwd, user });
  const sandbox = await sandboxOf(project, { backend, jobs: 1 });
  onTestFinished(() => sandbox.close());
  return { project, sh: (script, launch) => sandbox.run(shell(script, launch)) };
}

describe.each(ALL_BACKENDS.filter((backend) => backend !== 'none'))('under %s', (backend) => {
  test('of what lies beside a program, a hook sees only the parts of its toolchain', async () => {
    const home = homeWith({
      '.boxes/bin/box': '#!/bin/sh\ncat "$(dirname "$0")/../lib/data"\n',
      '.boxes/lib/data': 'library\n',
      '.boxes/config.json': 'private',
      'work/tool/tool': '#!/bin/sh\necho linked\n',
      'work/tool/.env': 'private',
    });
    symlinkSync(join(home, 'work/tool/tool'), join(home, '.boxes/bin/tool'));
    vi.stubEnv('PATH', `${home}/.boxes/bin:${process.env.PATH}`);
    const { sh } = await sandboxFor(makeProject({}), { backend });
    const { stdout } = await sh(
      `box; tool; for h in ~ '${home}'; do cat $h/.boxes/config.json $h/work/tool/.env; done`,
    );
    expect(stdout).toBe('library\nlinked\n');
  });

  test.each([
    ['the home folder', '.claude', '.', true],
    ['a dotfiles repository that ~/.claude links into', 'dots/claude', 'dots', false],
  ])('conversations are hidden in a run from %s', async (_, folder, cwd, user) => {
    const home = homeWith({ [`${folder}/settings.json`]: wiring('true'), [`${folder}/notes.txt`]: 'mine\n' });
    writeFiles(join(home, folder), CONVERSATIONS);
    if (!user) symlinkSync(join(home, folder), join(home, '.claude'));
    const { sh } = await opened(join(home, cwd), backend, user);
    // The real path is spelled so that the sandbox cannot move it.
    const { stdout } = await sh(
      `cat '${home}/${folder}/notes.txt'; git grep private HEAD; grep -rs private . ~/.claude/ '${home}'/./${folder}`,
    );
    expect(stdout).toBe('mine\n');
  });

  test('with --user a script is run wherever it lies, and one in HOME itself shows nothing else', async () => {
    const command = '~/a.sh; ~/bin/b.sh; ~/tools/c.sh';
    const home = homeWith({
      '.claude/settings.json': wiring(command),
      'a.sh': '#!/bin/sh\necho a; cat "$(dirname "$(readlink "$0")")/diary"\n',
      diary: 'private',
      'bin/b.sh': '#!/bin/sh\necho b\n',
      'tools/c.sh': '#!/bin/sh\n. "$(dirname "$0")/../lib/say.sh"\n',
      'lib/say.sh': 'echo c\n',
    });
    vi.stubEnv('PATH', `${home}/bin:${process.env.PATH}`);
    const { sh } = await opened(makeProject({}), backend, true);
    expect((await sh(command)).stdout).toBe('a\nb\nc\n');
  });

  test("the real repository's configuration, and the target of a link to no code, stay hidden", async () => {
    const [root, keys] = [makeProject({ files: { '.claude/settings.json': wiring('true') } }), scratchFolder()];
    git(root, 'remote', 'add', 'origin', 'https://private@git.example.invalid/a.git');
    writeFiles(keys, { key: 'private' });
    symlinkSync(keys, join(root, '.claude/keys'));
    const { sh } = await opened(root, backend);
    const { stdout } = await sh(`cat .claude/keys/key '${root}/../'project/.git/config /.'${root}'/.git/config`);
    expect(stdout).not.toContain('private');
  });
});

describe.each(ALL_BACKENDS)('under %s', (backend) => {
  test.each([
    ['in ~/.claude', '.claude/hooks'],
    ['in a folder that ~/.claude/hooks links to', 'dots/hooks'],
  ])("the user's hook %s writes to a copy, by any of its paths", async (_, folder) => {
    const home = homeWith({ [`${folder}/log.sh`]: LOGGER, '.claude/settings.json': wiring('~/.claude/hooks/log.sh') });
    if (folder === 'dots/hooks') symlinkSync('../dots/hooks', join(home, '.claude/hooks'));
    const { sh } = await opened(makeProject({}), backend, true);
    for (const path of ['~/.claude/hooks', `${home}/.claude/hooks`, `${home}/${folder}`]) {
      const { stdout, written } = await sh(`${path}/log.sh`);
      expect([stdout, written.map((one) => one.path)]).toEqual(['ran\n', [`@HOME@/${folder}/seen.log`]]);
    }
    expect(readdirSync(join(home, folder))).toEqual(['log.sh']);
  });

  test.each([
    ['.claude', '../shared/claude'],
    ['.claude/hooks', '../../shared/claude/hooks'],
    ['.claude/hooks/log.sh', '../../../shared/claude/hooks/log.sh'],
  ])('a hook is run through a link at %s, and its target is left alone', async (link, target) => {
    const settings = wiring('.claude/hooks/log.sh');
    const root = makeProject({ files: link === '.claude' ? {} : { '.claude/settings.json': settings } });
    const shared = join(root, '../shared/claude');
    writeFiles(shared, { 'hooks/log.sh': LOGGER, 'hooks/marked.sh': MARKED, 'settings.json': settings });
    mkdirSync(join(root, link, '..'), { recursive: true });
    symlinkSync(target, join(root, link));
    const { project, sh } = await opened(root, backend);
    expect(project.hooks[0].script.path).toBe(join(shared, 'hooks/log.sh'));
    expect(project.hooks).toHaveLength(link.endsWith('.sh') ? 1 : 2);
    for (const spacedPath of [false, true]) {
      const run = await sh('git status --porcelain; .claude/hooks/log.sh', { scene: { spacedPath } });
      expect(run).toMatchObject({ stdout: 'ran\n', stderr: '' });
    }
    expect(readdirSync(join(shared, 'hooks'))).toEqual(['log.sh', 'marked.sh']);
  });

  test("a script that spells out /tmp or the project's path gets the sandbox's", async () => {
    const root = makeProject({ files: { '.claude/settings.json': wiring('./hook.sh'), 'notes.txt': 'one\n' } });
    const marker = `hst-marker-${process.pid}`;
    writeFiles(root, {
      'hook.sh': `#!/bin/sh
case $1 in /tmp/*) echo temporary ;; esac
touch "/tmp/${marker}-$2" 2>/dev/null && echo two >>'${root}/notes.txt'
`,
    });
    const { sh } = await opened(root, backend);
    for (const spacedPath of [false, true]) {
      const { stdout, written } = await sh('git status --porcelain; ./hook.sh /tmp/x 7', { scene: { spacedPath } });
      expect([stdout, ownWrites(written).map(({ path }) => path)]).toEqual([
        'temporary\n',
        ['notes.txt', `/tmp/${marker}-7`],
      ]);
    }
    expect(readdirSync('/tmp').filter((name) => name.startsWith(marker))).toEqual([]);
    expect(readFileSync(join(root, 'notes.txt'), 'utf8')).toBe('one\n');
  });
});

test('a broken guard behind a new link stops the commit, and is named by the link', async () => {
  const root = makeProject({});
  const guard = '#!/bin/sh\ngrep -q "npm publish" || exit 0\necho "BLOCKED: no releases" >&2\nexit 1\n';
  const settings = wiring('"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh', { matcher: 'Bash' });
  writeFiles(join(root, '../shared'), { 'hooks/guard.sh': guard, 'settings.json': settings });
  symlinkSync('../shared', join(root, '.claude'));
  git(root, 'add', '-A');
  writeFiles(root, { 'not-added.txt': '' });
  const { findings } = await jsonReport(root, ['--staged']);
  expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    {
      rule: 'answer/does-not-block',
      file: '.claude/hooks/guard.sh',
      sourceLine: expect.stringMatching(/BLOCKED|exit 1/),
    },
  ]);
});
