import { copyFileSync, mkdirSync, readdirSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../../../support/system/paths.ts';
import { isAccessible, lstatOf } from '../../../support/system/stat.ts';
import { mountPoints } from '../../plan/mount-points.ts';
import { bind, type Mount, overlay } from './mount.ts';

const MOST_BYTES_COPIED = 256 * 1024;

let aliases = 0;

/** A short relative name for a folder, because mount options cannot hold every path. */
export function alias(folder: string): string {
  const name = `alias-${aliases++}`;
  symlinkSync(folder, name);
  return name;
}

/**
 * Prepares `target` to show `source`, and returns the mounts that remain to be made. These are overlays: a socket or
 * FIFO works through a read-only bind, but not through an overlay. An overlay cannot reach past a mount, so a folder
 * with one below it is shown entry by entry.
 */
export function readOnlyView(source: string, target: string, mounts = mountPoints()): Mount[] {
  const stats = lstatOf(source);
  if (!stats || (!stats.isSymbolicLink() && !isAccessible(source))) return [];
  mkdirSync(stats.isDirectory() ? target : dirname(target), { recursive: true });

  if (stats.isDirectory()) {
    const below = mounts.filter((point) => point !== source && isWithin(point, source));
    if (below.length === 0) return [overlay([alias(source), 'empty'], target)];
    return readdirSync(source).flatMap((name) => readOnlyView(join(source, name), join(target, name), below));
  }
  if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source), target);
  if (!stats.isFile()) return [];
  if (stats.size <= MOST_BYTES_COPIED) {
    copyFileSync(source, target);
    return [];
  }
  writeFileSync(target, '');
  return [bind(source, target, 'ro,nosuid,nodev')];
}
