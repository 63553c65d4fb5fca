import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa, execaSync } from 'execa';
import { dirSync } from 'tmp-promise';
import { onTestFinished } from 'vitest';
import { packageFile } from '../../src/package-files.ts';
import { exampleFiles } from '../../src/rules/example-files.ts';

export const BIN = packageFile('bin/hook-selftests.js');

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = dirSync({ unsafeCleanup: true, prefix: 'hst-test' });
  onTestFinished(() => folder.removeCallback());
  return realpathSync(folder.name);
}

export function writeFiles(root, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text, { mode: String(text).startsWith('#!') ? 0o755 : 0o644 });
  }
}

export function git(cwd, ...args) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null' };
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  return execaSync('git', [...identity, ...args], { cwd, env, extendEnv: false }).stdout;
}

/** Writes `{ wire, script, files }` as a committed git project and returns its path. */
export function makeProject(example, { name = 'project', withGit = true } = {}) {
  const root = join(scratchFolder(), name);
  mkdirSync(root);
  writeFiles(root, exampleFiles(example));
  if (withGit) {
    git(root, 'init', '-q', '-b', 'main');
    git(root, 'add', '-A');
    git(root, 'commit', '-qm', 'Start', '--allow-empty');
  }
  return root;
}

/** Runs the built CLI with a HOME and a state folder of the test's own, unless `env` names them. */
export function cli(cwd, args = [], { env = {}, ...options } = {}) {
  return execa(process.execPath, [BIN, ...args], {
    cwd,
    reject: false,
    extendEnv: false,
    env: { PATH: process.env.PATH, HOME: scratchFolder(), HOOK_SELFTESTS_MANAGED_DIR: scratchFolder(), ...env },
    ...options,
  });
}

export async function jsonReport(cwd, args = [], options = {}) {
  const { stdout, stderr, exitCode } = await cli(cwd, [...args, '--format', 'json'], options);
  if (!stdout.startsWith('{')) throw new Error(`No report (exit ${exitCode}): ${stderr}`);
  return JSON.parse(stdout);
}
