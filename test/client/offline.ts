import { dirname } from 'node:path';
import { execa } from 'execa';
import { packageFile } from '../../src/package-files.ts';
import { binary } from './support.ts';

const SET_UP = `set -e
ip link set lo up 2>/dev/null || perl -e 'socket(S, 2, 2, 0); ioctl(S, 0x8914, my $up = pack("a16 s x22", "lo", 1))'
if [ -d /etc/claude-code ]; then mount -t tmpfs none /etc/claude-code; fi
exec "$@"`;

/**
 * Runs a program with only a loopback, no variable of ours, and a home folder that the test has made.
 * Unlike our sandbox, this keeps what the client writes, and lets a hook start hook-selftests.
 */
export function offline(cwd, home, argv, input = '') {
  const env = {
    HOME: home,
    TMPDIR: home,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  const namespaces = ['--user', '--map-root-user', '--net', '--mount', '--pid', '--kill-child', '--mount-proc'];
  return execa('unshare', [...namespaces, 'sh', '-c', SET_UP, 'sh', ...argv], { cwd, env, extendEnv: false, input });
}

export async function playOffline(cwd, home, play) {
  const driver = [process.execPath, packageFile('dist/programs/driver.cjs'), binary];
  return JSON.parse((await offline(cwd, home, driver, JSON.stringify(play))).stdout);
}
