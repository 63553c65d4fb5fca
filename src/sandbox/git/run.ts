import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

export interface GitOptions {
  cwd: string;
  env?: Record<string, string>;
  input?: string;
}

/** Runs git with nothing of the user's: no `GIT_*` from a calling git hook, no global filters, no monitor. */
export async function git(args: string[], { cwd, env, input }: GitOptions): Promise<string> {
  const running = promisify(execFile)('git', ['-c', 'safe.directory=*', '-c', 'core.fsmonitor=false', ...args], {
    cwd,
    maxBuffer: 1024 ** 3,
    env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', ...env },
  });
  // A git that fails without reading says why by its exit.
  running.child.stdin?.on('error', () => {}).end(input);
  return (await running).stdout.replace(/\n$/, '');
}
