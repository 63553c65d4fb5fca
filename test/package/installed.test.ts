import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/package-files.ts';
import { git, makeProject, scratchFolder, writeFiles } from '../helpers/project.ts';
import { BROKEN, FILES } from '../testing/project.ts';

const MINUTES = 60_000;
const INSTALL = ['install', '--no-audit', '--no-fund', '--prefer-offline'];
const { dependencies, devDependencies } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));
const versionOf = (name) => `${name}@${{ ...dependencies, ...devDependencies }[name]}`;

const TSCONFIG = {
  compilerOptions: { strict: true, module: 'nodenext', target: 'es2022', noEmit: true, skipLibCheck: true },
};

/** Another project, which has installed these packages. */
async function installing(...packages) {
  const root = makeProject({
    files: { ...FILES, 'package.json': '{"type":"module"}', '.gitignore': 'node_modules\n' },
  });
  await execa('npm', [...INSTALL, ...packages], { cwd: root });
  return { root, run: runner(join(root, 'node_modules/.bin'), root) };
}

function runner(bin, cwd) {
  return (program, ...args) =>
    execa(join(bin, program), args, { cwd, reject: false, all: true, env: { NO_COLOR: '1' } });
}

/** The files of this working tree, without what is built. Building there leaves our own `dist` to the other tests. */
function checkout() {
  const folder = scratchFolder();
  const isSource = (path) => !['node_modules', 'dist', '.git'].some((name) => path === packageFile(name));
  cpSync(packageFile(''), folder, { recursive: true, filter: isSource });
  return folder;
}

async function expectMainJob({ root, run }) {
  writeFiles(root, BROKEN);
  const { exitCode, stdout } = await run('hook-selftests', '--format', 'json');
  const errors = JSON.parse(stdout).findings.filter(({ severity }) => severity === 'error');
  expect([exitCode, errors.map(({ rule }) => rule)]).toEqual([1, ['answer/does-not-block']]);
  expect((await run('claude-hook-selftests')).exitCode).toBe(0);
}

test('from the packed tarball, the examples of the docs type-check and pass', { timeout: 10 * MINUTES }, async () => {
  const folder = checkout();
  symlinkSync(packageFile('node_modules'), join(folder, 'node_modules'));
  const { stdout } = await execa('npm', ['pack'], { cwd: folder });
  // pre-commit takes all of this for the name.
  expect(stdout).toMatch(/^hook-selftests-\S+\.tgz$/);
  const tarball = join(folder, stdout);
  const installed = await installing(tarball, ...['vitest', 'typescript', '@types/node', 'fast-check'].map(versionOf));
  const { root, run } = installed;

  const examples = [...readFileSync(packageFile('docs/api.md'), 'utf8').matchAll(/```ts\n\/\/ (\S+)\n(.*?)```/gs)];
  const misuse = `import 'hook-selftests/vitest';
import { fire, input } from 'hook-selftests';
import { expect } from 'vitest';
// @ts-expect-error
expect(await fire(input.stop())).toBlock(2);
// @ts-expect-error
(await fire(input.stop())).effect === 'deny';
`;
  const files = Object.fromEntries(examples.map(([, name, code]) => [name, code]));
  writeFiles(root, { ...files, 'misuse.ts': misuse, 'tsconfig.json': JSON.stringify(TSCONFIG) });
  expect(await run('tsc')).toMatchObject({ exitCode: 0, all: '' });
  expect((await run('vitest', 'run')).all).toMatch(/Test Files {2}4 passed \(4\)\s+Tests {2}10 passed \(10\)/);

  await expectMainJob(installed);
  expect((await run('vitest', 'run', 'hooks')).all).toMatch(/answer\/does-not-block.*1 failed \| 3 passed/s);
});

function gitUrl() {
  const folder = checkout();
  git(folder, 'init', '-q');
  git(folder, 'add', '-A');
  git(folder, 'commit', '-qm', 'Start');
  return `git+${pathToFileURL(folder)}`;
}

test('from a git URL, it builds itself and does the main job', { timeout: 10 * MINUTES }, async () => {
  const installed = await installing(gitUrl());
  await expectMainJob(installed);

  const script = 'console.log((await import("hook-selftests")).discover().hooks.length)';
  const withoutVitest = await execa(process.execPath, ['--input-type=module', '-e', script], { cwd: installed.root });
  expect(withoutVitest.stdout).toBe('3');
});

test('it does so too when installed globally, as by pre-commit', { timeout: 10 * MINUTES }, async () => {
  const prefix = scratchFolder();
  await execa('npm', [...INSTALL, '--global', '--install-links', '--prefix', prefix, gitUrl()], { cwd: prefix });
  const root = makeProject({ files: FILES });
  await expectMainJob({ root, run: runner(join(prefix, 'bin'), root) });
});
