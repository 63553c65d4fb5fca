import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { git, makeProject, scratchFolder, writeFiles } from '../helpers/project.ts';
import { ALL_BACKENDS, sandboxFor, shell } from '../helpers/sandbox.ts';

const files = { 'notes.txt': 'one\n', '.gitignore': 'ignored/\n', 'src/a.txt': 'a\n' };
const GIT_STATE = 'git status --porcelain; git branch --show-current; cat notes.txt; git show HEAD:notes.txt';

describe.each(ALL_BACKENDS)('under %s', (backend) => {
  test('the clean scene is the working tree, committed, with ignored files and history', async () => {
    const root = makeProject({ files });
    writeFiles(root, { 'notes.txt': 'edited\n', 'new.txt': '', 'ignored/x': 'kept\n' });
    const { sh } = await sandboxFor(root, { backend });
    const { stdout, stderr } = await sh(`${GIT_STATE}; cat ignored/x; git log --format=%s`);
    expect(stderr).toBe('');
    expect(stdout).toBe('main\nedited\nedited\nkept\nWork so far\nStart\n');
  });

  test('git is the same in a linked worktree, on a detached HEAD, and with no repository', async () => {
    const main = makeProject({ files });
    const linked = join(scratchFolder(), 'linked');
    git(main, 'worktree', 'add', '-q', '-b', 'side', linked);
    git(main, 'checkout', '-q', '--detach');
    for (const root of [main, linked, makeProject({ files }, { withGit: false, name: 'é a:b,c' })]) {
      const { sh } = await sandboxFor(root, { backend });
      expect(await sh(GIT_STATE)).toMatchObject({ stdout: 'main\none\none\n', stderr: '' });
    }
  });

  test('a project inside a larger repository, and one with a submodule, have a working git', async () => {
    const outer = makeProject({ files });
    git(outer, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', makeProject({ files }), 'vendor');
    const { sh } = await sandboxFor(join(outer, 'src'), { backend });
    const script =
      'pwd; git rev-parse --show-prefix; git status --porcelain; echo >b; git add -A; git status --porcelain';
    expect(await sh(script)).toMatchObject({ stdout: '@PROJECT@\nsrc/\nA  src/b\n', stderr: '' });
  });

  test('the dirty scene adds files of its own, on any branch, and leaves no trace in the next', async () => {
    const { sh } = await sandboxFor(makeProject({ files }), { backend });
    const dirty = await sh(GIT_STATE, { scene: { dirty: true, branch: 'feature/x' } });
    expect(dirty.stdout).toMatch(/^ M src\/draft\/changed\.py$/m);
    expect(dirty.stdout).toMatch(/^A {2}src\/draft\/staged\.ts$/m);
    expect(dirty.stdout).toMatch(/^\?\? draft-notes\.txt\n(.*\n)*feature\/x\none\none\n$/m);
    expect((await sh(GIT_STATE)).stdout).toBe('main\none\none\n');
    await expect(sh('true', { scene: { branch: '../../x' } })).rejects.toThrow('a name that git accepts');
  });

  test('writes are recorded and thrown away, but kept within a series', async () => {
    const root = makeProject({ files });
    const sandbox = await sandboxFor(root, { backend });
    const { written } = await sandbox.sh('echo two >>notes.txt; rm src/a.txt; echo h >~/state; echo t >$TMPDIR/t');
    expect(written).toEqual([
      { path: 'notes.txt', change: 'written', text: 'one\ntwo\n' },
      { path: 'src/a.txt', change: 'deleted' },
      { path: '@HOME@/state', change: 'written', text: 'h\n' },
      { path: '/tmp/t', change: 'written', text: 't\n' },
    ]);
    expect(await sandbox.sh('cat notes.txt src/a.txt; ls ~/state $TMPDIR/t')).toMatchObject({
      stdout: 'one\na\n',
      written: [],
    });

    const count = shell('echo >>rounds; wc -l <rounds');
    const outputs = await sandbox.series(async (run) => [await run(count), await run(count)]);
    expect([...outputs, await sandbox.run(count)].map(({ stdout }) => Number(stdout))).toEqual([1, 2, 1]);
    expect(git(root, 'status', '--porcelain', '--ignored')).toBe('');
  });

  test('a scene brings files, links, a folder, variables and a path with a space', async () => {
    const root = makeProject({ files });
    const { sh } = await sandboxFor(root, { backend });
    const scene = {
      files: { 'notes.txt': 'laid\n', '@HOME@/.claude/t': 'home\n' },
      links: { 'deep/link': '../notes.txt' },
      cwd: 'deep',
      env: { AT: '@PROJECT@/x' },
      spacedPath: true,
    };
    const script = `cat link ~/.claude/t '${root}/notes.txt'; echo "$AT"; pwd; case $PWD in *' '*) echo spaced; esac`;
    expect(await sh(script, { scene })).toMatchObject({
      stdout: 'laid\nhome\nlaid\n@PROJECT@/x\n@PROJECT@/deep\nspaced\n',
      written: [],
    });
    expect((await sh('cat notes.txt; ls deep')).stdout).toBe('one\n');
  });

  test('a path that a shell cuts at its space reads the same wherever the project is put', async () => {
    const root = makeProject({ files }, { name: 'my project' });
    const [spaced, plain] = [await sandboxFor(root, { backend }), await sandboxFor(makeProject({}), { backend })];
    const FIRST_WORD = 'set -- $PWD; echo "$1"';
    expect((await spaced.sh(FIRST_WORD)).stdout).toBe(`${root.split(' ')[0]}\n`);
    expect((await plain.sh(FIRST_WORD, { scene: { spacedPath: true } })).stdout).toBe('/home/My\n');
  });

  test("a scene's file never goes through a link to the user's files", async () => {
    const outside = scratchFolder();
    writeFileSync(join(outside, 'real'), 'mine');
    const root = makeProject({ files });
    symlinkSync(outside, join(root, 'out'));
    symlinkSync(join(outside, 'real'), join(root, 'direct'));
    const { sh } = await sandboxFor(root, { backend });
    await sh('true', { scene: { files: { 'out/real': 'x', direct: 'x' } } });
    await sh('true');
    expect(readFileSync(join(outside, 'real'), 'utf8')).toBe('mine');
  });

  test('a large ignored folder is there, and what is written to it stays inside', async () => {
    const root = makeProject({ files });
    mkdirSync(join(root, 'ignored'));
    for (let index = 0; index < 1100; index++) writeFileSync(join(root, `ignored/${index}`), 'x');
    const { sh } = await sandboxFor(root, { backend });
    expect((await sh('cat ignored/7; git status --porcelain; echo y >ignored/7')).stdout).toBe('x');
    expect(readFileSync(join(root, 'ignored/7'), 'utf8')).toBe('x');
  });

  test('outward programs are stand-ins, and a program can be taken off PATH', async () => {
    const { sh } = await sandboxFor(makeProject({ files }), { backend });
    const { calls } = await sh('echo body | A=1 curl -d @- "https://a.invalid/x y"; say hi');
    expect(calls).toMatchObject([
      {
        program: 'curl',
        args: ['-d', '@-', 'https://a.invalid/x y'],
        stdin: 'body\n',
        env: { A: '1' },
        cwd: '@PROJECT@',
      },
      { program: 'say', args: ['hi'] },
    ]);
    const { stdout } = await sh('command -v git || echo gone; cat notes.txt', { scene: { without: ['git'] } });
    expect(stdout).toBe('gone\none\n');
  });

  test('stdio is sockets unless pipes are asked for', async () => {
    const { sh } = await sandboxFor(makeProject({ files }), { backend });
    const script = 'test -S /dev/stdout && echo socket; test -p /dev/stdout && echo pipe; cat; exit 3';
    expect(await sh(script, { stdin: 'in' })).toMatchObject({ stdout: 'socket\nin', exitCode: 3 });
    expect(await sh(script, { stdin: 'in', stdio: 'pipes' })).toMatchObject({ stdout: 'pipe\nin', exitCode: 3 });
  });
});

test("building the scenes touches nothing in the user's repository", async () => {
  const root = makeProject({ files });
  writeFiles(root, { 'copy.txt': 'one\n' });
  const times = () =>
    execaSync('find', [root])
      .stdout.split('\n')
      .map((path) => `${path} ${statSync(path).ctimeMs}`);
  const before = times();
  const { sh } = await sandboxFor(root);
  await sh('git add -A; git commit -qm x', { scene: { dirty: true, branch: 'b' } });
  expect(times()).toEqual(before);
});

test('launches that are taken out of order each get their own scene', async () => {
  const sandbox = await sandboxFor(makeProject({ files: { 'a.txt': '' } }), { jobs: 2 });
  const branches = Array.from({ length: 40 }, (_, index) => (index % 7 === 1 ? `topic-${index % 2}` : 'main'));
  const argv = ['git', 'branch', '--show-current'];
  const runs = await Promise.all(branches.map((branch) => sandbox.run({ argv, scene: { branch }, timeoutMs: 60_000 })));
  expect(runs.map(({ stdout }) => stdout.trim())).toEqual(branches);
});
