import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { xor } from 'es-toolkit';
import { isWithin } from '../../support/system/paths.ts';
import { lstatOf } from '../../support/system/stat.ts';
import { copyFolder } from '../files.ts';
import type { Plan } from '../messages.ts';
import { watchedSnapshots } from './linux/watched-snapshots.ts';
import { difference, snapshot } from './snapshot.ts';
import type { Area } from './world.ts';

const GIT_OBJECT = /^\.git\/objects\/[0-9a-f]{2}(\/|$)/;

interface Folder {
  source: string;
  /** The machine's path that the copy stands for. */
  target: string;
  path: string;
}

/**
 * Copies a folder once. After that, only the paths that differ are copied again. `move` changes the machine's paths to
 * the sandbox's. Returns the copy as an area, at its first path or at another.
 */
export function folderCopy(folder: Folder, plan: Plan, move: (text: string) => string): (path: string) => Area {
  const { source, target, path: firstPath } = folder;
  const special = [...Object.keys(plan.linked), ...Object.keys(plan.links), ...plan.moved.scripts]
    .filter((path) => isWithin(path, target))
    .map((path) => relative(target, path));
  let current = firstPath;
  let laid: string[] = [];

  const restore = (name: string): void => {
    // Never through a link: it may lead to the user's own files.
    if (!isRealFolder(current, dirname(name))) return;
    const [original, to] = [join(target, name), join(current, name)];
    const from = (/^\.git(\/|$)/.test(name) ? laid : [...laid, source]).map((top) => join(top, name)).find(lstatOf);
    const stats = from === undefined ? undefined : lstatOf(from);
    const link = plan.linked[original] ?? (plan.links[original] && move(plan.links[original]));
    if (stats?.isDirectory() && !link && lstatOf(to)?.isDirectory()) return;
    rmSync(to, { recursive: true, force: true });
    if (link) symlinkSync(link, to);
    else if (!from || !stats) return;
    else if (stats.isDirectory()) mkdirSync(to);
    else if (special.includes(name)) writeFileSync(to, move(readFileSync(from, 'utf8')), { mode: stats.mode });
    else if (stats.isFile() || stats.isSymbolicLink())
      cpSync(from, to, { preserveTimestamps: true, verbatimSymlinks: true });
  };

  /** A link stays behind, for the scripts and links that name the first path. */
  const moveTo = (path: string): void => {
    for (const needed of [current, dirname(path)]) mkdirSync(needed, { recursive: true });
    if (path === current) return;
    rmSync(path, { recursive: true, force: true });
    renameSync(current, path);
    if (path !== firstPath) symlinkSync(path, firstPath);
    current = path;
  };

  const leftOut = ['.git', ...special].map((name) => join(source, name));
  copyFolder(source, firstPath, leftOut);
  for (const name of special) restore(name);
  // On macOS the news of a change may come too late.
  const lookAt = process.platform === 'linux' ? watchedSnapshots() : (watched: string) => snapshot({ watched });
  let pristine = lookAt(firstPath, []);

  const reset = (path: string, layers: string[]): void => {
    moveTo(path);
    const wanted = layers.map((name) => join(plan.layers, name));
    const inLayers = xor(laid, wanted).flatMap((layer) => [...snapshot({ watched: layer }).keys()]);
    const now = lookAt(path, []);
    // Git's objects are most of a layer, and do no harm in the other scenes.
    const mayStay = (name: string): boolean => GIT_OBJECT.test(name) && now.has(name);
    const stale = new Set([...difference(pristine, now), ...inLayers.filter((name) => !mayStay(name))]);
    laid = wanted;
    for (const name of [...stale].sort()) restore(name);
    pristine = lookAt(path, [...stale]);
  };
  return (path) => ({
    path,
    watched: path,
    look: (touched) => lookAt(path, touched),
    reset: (layers) => reset(path, layers),
  });
}

function isRealFolder(top: string, name: string): boolean {
  return name === '.' || (isRealFolder(top, dirname(name)) && Boolean(lstatOf(join(top, name))?.isDirectory()));
}
