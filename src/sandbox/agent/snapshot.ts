import { chmodSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import type { Area } from './world.ts';

/** A signature for each path below a folder. */
export type Snapshot = Map<string, string>;

export const FOLDER = 'folder';
/** How an overlay's upper layer records a deletion. */
export const WHITEOUT = 'whiteout';

export function snapshot({ watched, kept }: Pick<Area, 'watched' | 'kept'>): Snapshot {
  const signatures: Snapshot = new Map();
  const prefixes = [''];
  for (const prefix of prefixes) {
    for (const name of readdirSync(`${watched}/${prefix}`)) {
      const path = prefix + name;
      if (kept?.(path)) continue;
      const stats = lstatSync(`${watched}/${path}`);
      signatures.set(path, signature(stats));
      if (!stats.isDirectory()) continue;
      if ((stats.mode & 0o700) !== 0o700) chmodSync(`${watched}/${path}`, stats.mode | 0o700);
      prefixes.push(`${path}/`);
    }
  }
  return signatures;
}

/** The paths that were made, changed or removed, parents first. */
export function difference(before: Snapshot, after: Snapshot): string[] {
  const changed = [...after.keys()].filter((path) => before.get(path) !== after.get(path));
  return [...changed, ...[...before.keys()].filter((path) => !after.has(path))].sort();
}

function signature(stats: Stats): string {
  if (stats.isDirectory()) return `${FOLDER} ${stats.ino} ${stats.mode}`;
  return stats.isCharacterDevice() ? WHITEOUT : `${stats.ino} ${stats.mode} ${stats.size} ${stats.ctimeMs}`;
}
