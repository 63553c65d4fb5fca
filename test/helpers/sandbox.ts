import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { openSandbox } from '../../src/sandbox/open.ts';

export const isLinux = process.platform === 'linux';

export const hasNamespaces = isLinux && spawnSync('unshare', ['-Urm', 'true']).status === 0;

export const LINUX_BACKENDS = isLinux ? [...(hasNamespaces ? ['unshare'] : []), 'landlock'] : [];
export const ALL_BACKENDS = [...(isLinux ? LINUX_BACKENDS : ['sandbox-exec']), 'none'];

/** A sandbox that is closed when the test ends. `sh` runs a script in it. */
export async function sandboxFor(root, options = {}) {
  const sandbox = await openSandbox({ root, jobs: 1, ...options });
  onTestFinished(() => sandbox.close());
  return { ...sandbox, sh: (script, launch = {}) => sandbox.run(shell(script, launch)) };
}

export function shell(script, launch = {}) {
  return { argv: ['/bin/sh', '-c', script], timeoutMs: 60_000, ...launch };
}

/** The ids of processes whose command line holds a word that the test made up. */
export function processesWith(word) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(word);
    } catch {
      return false;
    }
  });
}
