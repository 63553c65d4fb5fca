import { once } from 'node:events';
import { chmodSync, lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { mktempWrapper } from '../../src/sandbox/agent/mktemp.ts';
import { seatbeltArguments } from '../../src/sandbox/backends/seatbelt.ts';
import { movedPaths, tmpMover } from '../../src/sandbox/plan/moved-paths.ts';
import { makePlan } from '../../src/sandbox/plan/plan.ts';
import { needProgram } from '../helpers/programs.ts';
import { BIN, makeProject, scratchFolder, writeFiles } from '../helpers/project.ts';
import { isLinux, sandboxFor, shell } from '../helpers/sandbox.ts';

afterEach(() => vi.unstubAllEnvs());

const backend = isLinux ? 'landlock' : 'sandbox-exec';

test('the copy does not depend on the cp on PATH, and passes over a file that cannot be read', async () => {
  const [root, tools] = [makeProject({ files: { 'notes.txt': 'one\n' } }), scratchFolder()];
  writeFiles(root, { 'data/closed': 'x', 'data/open': 'two\n' });
  chmodSync(join(root, 'data/closed'), 0);
  writeFiles(tools, { cp: '#!/bin/sh\nexit 1\n' });
  vi.stubEnv('PATH', `${tools}:${process.env.PATH}`);
  const { sh } = await sandboxFor(root, { backend });
  expect((await sh('cat notes.txt data/open')).stdout).toBe('one\ntwo\n');
});

test('a copy that fails ends the run with its cause, and no hook is blamed', async () => {
  const cwd = makeProject({ wire: { event: 'Stop' }, script: '#!/bin/sh\n' });
  writeFileSync(join(cwd, 'large'), Buffer.alloc(4_000_000, 1));
  const limited = ['-c', 'ulimit -f 1000; exec "$@"', 'sh', process.execPath, BIN, '--no-sandbox'];
  const { exitCode, stdout, stderr } = await execa('sh', limited, { cwd, reject: false });
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/Cannot copy .*large into the sandbox: file too large/);
  expect(stdout).not.toContain('error');
});

test("uv installs a hook's dependencies from the user's cache, which stays as it was", async (context) => {
  const [uv, home, wheels] = [needProgram(context, 'uv'), scratchFolder(), scratchFolder()];
  for (const [name, needs] of [
    ['outer', 'Requires-Dist: inner\n'],
    ['inner', ''],
  ]) {
    const info = `${name}-1.0.dist-info`;
    writeFiles(wheels, {
      [`${name}.py`]: needs ? 'from inner import WORD\n' : 'WORD = "cached"\n',
      [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0\n${needs}`,
      [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      [`${info}/RECORD`]: `${name}.py,,\n${info}/METADATA,,\n${info}/WHEEL,,\n${info}/RECORD,,\n`,
    });
    await execa('python3', ['-m', 'zipfile', '-c', `${name}-1.0-py3-none-any.whl`, `${name}.py`, info], {
      cwd: wheels,
    });
  }
  const index = createServer(({ url }, response) => {
    const [, name] = url.split('/');
    if (name.endsWith('.whl')) return response.end(readFileSync(join(wheels, name)));
    response.setHeader('content-type', 'text/html').end(`<a href="/${name}-1.0-py3-none-any.whl">wheel</a>`);
  });
  await once(index.listen(0, '127.0.0.1'), 'listening');
  const command = `uv run -q --default-index http://127.0.0.1:${index.address().port} hook.py`;
  const source = '# /// script\n# dependencies = ["outer"]\n# ///\nfrom outer import WORD\nprint(WORD)\n';
  const root = makeProject({ files: { 'hook.py': source } });
  vi.stubEnv('HOME', home);
  await execa(uv, command.split(' ').slice(1), { cwd: root, env: { XDG_CACHE_HOME: undefined } }).finally(() =>
    index.close(),
  );

  const listing = () =>
    readdirSync(home, { recursive: true }).map((name) => `${name} ${lstatSync(join(home, name)).ctimeMs}`);
  const before = listing();
  const { sh } = await sandboxFor(root, { backend, sources: () => [{ source }, { source: command }] });
  expect(await sh(command)).toMatchObject({ stdout: 'cached\n', stderr: '' });
  expect(listing()).toEqual(before);
});

test.each(
  [
    ['m=/tmp/stop-$ID', 'm=/job/stop-$ID'],
    ['echo >>"/tmp/$ID.log"', 'echo >>"/job/$ID.log"'],
    ['${STATE:-/tmp/.state}', '${STATE:-/job/.state}'],
    ['open(f"/tmp/{session}")', 'open(f"/job/{session}")'],
    ['os.path.join("/tmp", name)', 'os.path.join("/job", name)'],
    ['Path("/tmp") / name', 'Path("/job") / name'],
    ...['"$DIR"/tmp/log', './tmp/log', '/var/tmp/log', 'dir + "/tmp/log"', 'sed s/tmp/x/', 'if (/tmp/i.test(path))'],
    ...['case $p in /tmp/*)', 'path.startswith("/tmp/")', 'cat /tmp/tools/bin/x'],
  ].map((row) => [row, row].flat()),
)('in a copy, %s becomes %s', (source, expected) => {
  const { inTmp } = movedPaths([{ source }], [], ['/tmp/tools/bin']);
  expect(tmpMover(inTmp, '/job')(source)).toBe(expected);
});

test.each([
  ['', '/job tmp/tmp.XXXXXXXXXX'],
  ['-d', '-d /job tmp/tmp.XXXXXXXXXX'],
  ['-dt hook', '-d /job tmp/hook.XXXXXXXXXX'],
  ['-qd -p here', '-q -d here/tmp.XXXXXXXXXX'],
  ['--directory x.XXX', '-d x.XXX'],
  ['-phere x.XXX', '-p here x.XXX'],
])("macOS's mktemp %s is called with %s", async (args, expected) => {
  const folder = scratchFolder();
  writeFiles(folder, { real: '#!/bin/sh\nprintf %s "$*"\n', mktemp: mktempWrapper(join(folder, 'real')) });
  const { stdout } = await execa(join(folder, 'mktemp'), args.split(' ').filter(Boolean), {
    env: { TMPDIR: '/job tmp' },
  });
  expect(stdout).toBe(expected);
});

test("macOS's profile opens in HOME only what is shown, and does not grow with the programs outside it", async () => {
  const [home, brew, scratch] = [scratchFolder(), scratchFolder(), scratchFolder()];
  writeFiles(home, { 'work/.git/config': '', '.pyenv/version': '', '.ssh/key': '' });
  writeFiles(brew, { 'bin/a': '', 'Cellar/a/bin/a': '' });
  vi.stubEnv('PATH', `${brew}/bin:${brew}/Cellar/a/bin:/usr/bin`);
  const root = join(home, 'work');
  const { plan } = await makePlan({ root, tree: root, scratch, home }, 'sandbox-exec');
  const args = seatbeltArguments({ ...plan, folder: join(scratch, 'job') });
  const parameters = Object.fromEntries(args.filter((arg) => /^P\d+=/.test(arg)).map((arg) => arg.split('=')));
  const rules = args.at(-1).replace(/\(param "(\w+)"\)/g, (_, name) => parameters[name]);
  const pathsOf = (action) => Array.from(rules.matchAll(`\\(${action} \\(subpath ([^)]+)`), ([, path]) => path);
  expect(pathsOf('allow file-read-data')).toEqual([root, join(home, '.pyenv')]);
  expect(pathsOf('deny file-read-data')).toEqual(expect.arrayContaining([home, join(root, '.git')]));
  expect(pathsOf('allow file-write\\*')).toEqual([join(scratch, 'job')]);
});

test.runIf(isLinux)('whatever a hook does to its copy is seen and undone, as a full search would have it', async () => {
  const files = { 'a/b/one': '1', 'a/two': '2', 'c/three': '3' };
  const { series, sh } = await sandboxFor(makeProject({ files }), { backend });
  const STATE = 'find . -name .git -prune -o -type f -exec cksum {} + -o -print | sort';
  const pathsIn = (text) =>
    new Map(text.split('\n').flatMap((line) => (/^\d/.test(line) ? [[line.split(' ./')[1], line]] : [])));
  const pristine = (await sh(STATE)).stdout;
  const place = fc.constantFrom('a', 'a/b', 'a/b/one', 'a/two', 'c', 'c/three', 'new', 'new/deep', 'new/deep/file');
  const step = fc.tuple(
    fc.constantFrom('echo x >>$1', 'mkdir -p $1', 'rm -rf $1', 'mv $1 $2', 'rm -rf $1; mkdir $1', 'ln -s $2 $1'),
    place,
    place,
  );
  const script = fc
    .array(step, { maxLength: 4 })
    .map((steps) => steps.map(([text, one, two]) => text.replaceAll('$1', one).replace('$2', two)).join('; '));
  const scripts = fc.array(fc.oneof({ arbitrary: script, weight: 12 }, fc.constant('rm -rf "$PWD"/*')), {
    minLength: 1,
    maxLength: 3,
  });
  const isSeenAndUndone = async (steps) => {
    await series(async (run) => {
      let before = pathsIn(pristine);
      for (const text of steps) {
        const { stdout, written } = await run(shell(`${text}\n${STATE}`));
        const after = pathsIn(stdout);
        const changed = [...before.keys(), ...after.keys()].filter((path) => before.get(path) !== after.get(path));
        // A file that has become a folder is not listed.
        const expected = changed.filter((path) => !stdout.split('\n').includes(`./${path}`));
        expect(written.map(({ path }) => path)).toEqual(expect.arrayContaining(expected));
        before = after;
      }
    });
    expect(await sh(STATE)).toMatchObject({ stdout: pristine, written: [] });
  };
  await fc.assert(fc.asyncProperty(scripts, isSeenAndUndone), { numRuns: 30 });
});
