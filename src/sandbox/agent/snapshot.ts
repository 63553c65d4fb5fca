import { chmodSync, readdirSync, type Stats } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isWithin } from '../../support/system/paths.ts';
import { lstatOf, realPath } from '../../support/system/stat.ts';
import type { Area } from './world.ts';

/** A signature for each path below a folder. */
export type Snapshot = Map<string, string>;

export const FOLDER = 'folder';
/** How an overlay's upper layer records a deletion. */
export const WHITEOUT = 'whiteout';

/** `touched` are the absolute paths that the agent has just written there. */
export function snapshot(
  { watched, kept, look }: Pick<Area, 'watched' | 'kept' | 'look'>,
  touched: string[] = [],
): Snapshot {
  if (look) {
    const places = touched.map((path) => join(realPath(dirname(path)), basename(path)));
    return look(places.filter((path) => isWithin(path, watched)).map((path) => relative(watched, path) || '.'));
  }
  const signatures: Snapshot = new Map();
  for (const name of readdirSync(watched)) addEntry(signatures, watched, name, { kept });
  return signatures;
}

/** Adds a path, if it exists, and all below it. */
export function addEntry(
  signatures: Snapshot,
  top: string,
  entry: string,
  { kept, onFolder }: Pick<Area, 'kept'> & { onFolder?(path: string): void },
): void {
  const paths = [entry];
  for (const path of paths) {
    const stats = kept?.(path) ? undefined : lstatOf(`${top}/${path}`);
    if (!stats) continue;
    signatures.set(path, signature(stats));
    if (!stats.isDirectory()) continue;
    if ((stats.mode & 0o700) !== 0o700) chmodSync(`${top}/${path}`, stats.mode | 0o700);
    onFolder?.(path);
    for (const name of readdirSync(`${top}/${path}`)) paths.push(`${path}/${name}`);
  }
}

/** The paths that were made, changed or removed, parents first. */
export function difference(before: Snapshot, after: Snapshot): string[] {
  if (before === after) return [];
  const changed = [...after.keys()].filter((path) => before.get(path) !== after.get(path));
  return [...changed, ...[...before.keys()].filter((path) => !after.has(path))].sort();
}

function signature(stats: Stats): string {
  if (stats.isDirectory()) return `${FOLDER} ${stats.ino} ${stats.mode}`;
  return stats.isCharacterDevice() ? WHITEOUT : `${stats.ino} ${stats.mode} ${stats.size} ${stats.ctimeMs}`;
}
