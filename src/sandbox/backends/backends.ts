import type { Plan } from '../messages.ts';
import type { Backend } from '../types.ts';
import { seatbeltArguments } from './seatbelt.ts';

interface BackendSpec {
  method: Plan['method'];
  /** What goes in front of the agent's command. */
  prefix(plan: Plan): string[];
}

/** The Linux back ends give the agent namespaces in which it is root. It builds the same mounts in either. */
export const BACKENDS: Record<Backend, BackendSpec> = {
  bubblewrap: {
    method: 'overlay',
    prefix: () => [
      ...['bwrap', '--unshare-user', '--unshare-pid', '--unshare-net', '--unshare-ipc', '--unshare-uts'],
      ...['--uid', '0', '--gid', '0', '--cap-add', 'ALL', '--die-with-parent'],
      ...['--dev-bind', '/', '/', '--proc', '/proc', '--'],
    ],
  },
  unshare: {
    method: 'overlay',
    prefix: () => [
      ...['unshare', '--map-root-user', '--mount', '--net', '--ipc', '--uts', '--pid', '--kill-child', '--mount-proc'],
      // The shell stays as process 1, to reap orphans.
      ...['/bin/sh', '-c', '"$@"; exit', 'init'],
    ],
  },
  'sandbox-exec': { method: 'copy', prefix: (plan) => ['/usr/bin/sandbox-exec', ...seatbeltArguments(plan)] },
  none: { method: 'copy', prefix: () => [] },
};

export function backendsToTry(): Backend[] {
  if (process.platform === 'darwin') return ['sandbox-exec'];
  return process.platform === 'linux' ? ['bubblewrap', 'unshare'] : [];
}
