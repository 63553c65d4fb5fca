import { readdirSync, readFileSync } from 'node:fs';
import { sumBy } from 'es-toolkit';
import { LIMITS } from '../../limits.ts';
import type { Processes } from '../world.ts';

/** For a sandbox that can list all its processes, whichever session they have moved to. */
export function listedProcesses(all: () => number[], killAll: () => void): Processes {
  let spared: number[] = [];
  const others = (): number[] => all().filter((pid) => !spared.includes(pid));
  return {
    prefix: [],
    anyLeft: () => others().length > 0,
    spareAll: () => {
      spared = all();
    },
    spare: (child) => {
      spared.push(child.pid ?? 0);
      child.on('exit', () => {
        spared = spared.filter((pid) => pid !== child.pid);
      });
    },
    killAll: () => {
      spared = [];
      killAll();
    },
    excess: () => {
      const pids = others();
      if (pids.length > LIMITS.processes) return 'process-flood';
      return sumBy(pids, ownBytes) > LIMITS.memoryBytes ? 'memory-flood' : undefined;
    },
  };
}

/** Under Landlock the agent's parent adopts every orphan, so the hooks' processes are its other descendants. */
export function adoptedProcesses(): Processes {
  const parent = process.ppid;
  const below = (pid: number): number[] => childrenOf(pid).flatMap((child) => [child, ...below(child)]);
  const all = (): number[] => below(parent).filter((pid) => pid !== process.pid);
  return listedProcesses(all, () => {
    // Whole groups first, which a flood cannot outrun.
    for (const pid of all()) kill(-pid) || kill(pid);
  });
}

/** Returns whether there was such a process. */
export function kill(pid: number): boolean {
  try {
    return process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
}

function childrenOf(pid: number): number[] {
  try {
    // The agent starts hooks from its first thread alone, and is asked after every run.
    const threads = pid === process.pid ? [pid] : readdirSync(`/proc/${pid}/task`);
    const lists = threads.map((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8'));
    return lists.join(' ').match(/\d+/g)?.map(Number) ?? [];
  } catch {
    return []; // It has just ended.
  }
}

function ownBytes(pid: number): number {
  try {
    return Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/^RssAnon:\s*(\d+)/m)?.[1] ?? 0) * 1024;
  } catch {
    return 0;
  }
}
