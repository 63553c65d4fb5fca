/** Signals the group of a process that we started detached. Returns whether any of it was still there. */
export function killGroup(leader: number | undefined, signal: NodeJS.Signals | 0 = 'SIGKILL'): boolean {
  try {
    return leader !== undefined && process.kill(-leader, signal);
  } catch {
    return false;
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** A timer that is set for longer fires at once. */
export function timerMs(ms: number): number {
  return Math.min(Math.ceil(ms), 2 ** 31 - 1);
}
