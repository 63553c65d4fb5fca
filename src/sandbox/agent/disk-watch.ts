import { statfsSync } from 'node:fs';
import { sumBy } from 'es-toolkit';
import { pathsIn } from '../../support/system/read.ts';
import { lstatOf } from '../../support/system/stat.ts';
import { LIMITS } from '../limits.ts';
import type { Processes } from './world.ts';

/**
 * A copy lies on the machine's own disk, where no quota holds it. Free space is quick to ask for, but others use it
 * too, so the folder is measured once enough has gone.
 */
export function diskWatch(folder: string): Processes['excess'] {
  let run = { leader: undefined as number | undefined, began: 0, free: 0 };
  return (leader) => {
    const { bavail, bsize } = statfsSync(folder);
    const free = bavail * bsize;
    if (leader !== run.leader) run = { leader, began: Date.now(), free };
    const hasShrunk = run.free - free > LIMITS.diskBytes;
    return hasShrunk && bytesWritten(folder, run.began) > LIMITS.diskBytes ? 'disk-full' : undefined;
  };
}

function bytesWritten(path: string, since: number): number {
  const stats = lstatOf(path);
  if (stats?.isDirectory()) return sumBy(pathsIn(path), (entry) => bytesWritten(entry, since));
  return stats && stats.ctimeMs >= since ? stats.blocks * 512 : 0;
}
