import { spawnSync } from 'node:child_process';

// Inside a git hook, variables such as GIT_DIR would point at another repository than the one around `cwd`.
const NAMES_A_REPOSITORY = /^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|COUNT|KEY_|VALUE_)|EXEC_PATH)/;

/** What git prints, or undefined if it fails or is missing. It starts no monitor, fetches nothing and writes no index. */
export function askGit(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}): string | undefined {
  // No path has a NUL, and no argument can.
  if (args.some((word) => word.includes('\0'))) return undefined;
  const inherited = Object.entries(process.env).filter(([name]) => !NAMES_A_REPOSITORY.test(name));
  const { status, stdout } = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', ...env },
    stdio: ['ignore', 'pipe', 'ignore'],
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  return status === 0 ? stdout : undefined;
}

/** The entries of output that was asked for with `-z`. */
export function entriesOf(output: string | undefined): string[] {
  return output?.split('\0').filter(Boolean) ?? [];
}
