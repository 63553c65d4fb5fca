import { execa } from 'execa';

export interface GitOptions {
  cwd: string;
  env?: Record<string, string>;
  input?: string;
}

/** Runs git with nothing of the user's: no `GIT_*` from a calling git hook, no global filters, no monitor. */
export async function git(args: string[], { cwd, env, input = '' }: GitOptions): Promise<string> {
  const { stdout } = await execa('git', ['-c', 'safe.directory=*', '-c', 'core.fsmonitor=false', ...args], {
    cwd,
    input,
    extendEnv: false,
    maxBuffer: 1024 ** 3,
    env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', ...env },
  });
  return stdout;
}
