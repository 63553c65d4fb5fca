import { spawnSync } from 'node:child_process';
import { readdirSync, readlinkSync, realpathSync, writeFileSync } from 'node:fs';
import { release } from 'node:os';
import { LIMITS } from '../../limits.ts';
import type { Plan } from '../../messages.ts';
import { findProgram } from '../../plan/toolchains.ts';
import type { Processes } from '../world.ts';
import { kill, listedProcesses } from './processes.ts';

/** In a process namespace of our own, every process but the first and the agent is a hook's. */
export function namespaceProcesses({ pidNamespace, uid, gid }: Plan): Processes {
  // Signalling all processes, or lowering pid_max, would be a disaster anywhere else.
  const isOwnNamespace = pidNamespace && readlinkSync('/proc/self/ns/pid') !== pidNamespace && process.pid === 2;
  if (!isOwnNamespace) throw new Error('it gave no process namespace');
  const [unshare] = findProgram('unshare');
  if (!unshare) throw new Error('unshare is not installed');
  capTasks();

  const all = (): number[] =>
    readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid > process.pid);
  return {
    ...listedProcesses(all, () => kill(-1)),
    // A user namespace inside ours has no power over our mounts.
    prefix: [realpathSync(unshare), '--user', `--map-user=${uid}`, `--map-group=${gid}`, '--'],
  };
}

/** On older kernels these two limits are the whole machine's, or the whole user's. Root is exempt from the first. */
function capTasks(): void {
  if (kernelIsAtLeast(5, 14)) spawnSync('prlimit', [`--pid=${process.pid}`, `--nproc=${LIMITS.tasks}`, '--core=0']);
  if (!kernelIsAtLeast(6, 14)) return;
  try {
    writeFileSync('/proc/sys/kernel/pid_max', String(LIMITS.tasks));
  } catch {
    // The watchdog still counts.
  }
}

function kernelIsAtLeast(major: number, minor: number): boolean {
  const [hasMajor = 0, hasMinor = 0] = release()
    .split('.')
    .map((part) => Number.parseInt(part, 10));
  return hasMajor > major || (hasMajor === major && hasMinor >= minor);
}
