import type { Plan } from '../messages.ts';
import type { Backend } from '../types.ts';
import { landlockCommand } from './landlock.ts';
import { seatbeltArguments } from './seatbelt.ts';

interface BackendSpec {
  method: Plan['method'];
  /** What goes in front of the agent's command. */
  prefix(plan: Plan): string[];
}

export const BACKENDS: Record<Backend, BackendSpec> = {
  unshare: {
    method: 'overlay',
    prefix: () => [
      ...['unshare', '--map-root-user', '--mount', '--net', '--ipc', '--uts', '--pid', '--kill-child', '--mount-proc'],
      // The shell stays as process 1, to reap orphans.
      ...['/bin/sh', '-c', '"$@"; exit', 'init'],
    ],
  },
  landlock: { method: 'copy', prefix: landlockCommand },
  'sandbox-exec': { method: 'copy', prefix: (plan) => ['/usr/bin/sandbox-exec', ...seatbeltArguments(plan)] },
  none: { method: 'copy', prefix: () => [] },
};

export function backendsToTry(): Backend[] {
  if (process.platform === 'darwin') return ['sandbox-exec'];
  return process.platform === 'linux' ? ['unshare', 'landlock'] : [];
}
