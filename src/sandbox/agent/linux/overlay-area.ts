import { lstatSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { lstatOf } from '../../../support/system/stat.ts';
import type { Area } from '../world.ts';
import { bind, mount, overlay, unmount } from './mount.ts';

/** `lower` seen at `path`, under the folders that `above` names for a scene's layers. */
export function overlayArea(path: string, lower: string, above: (layers: string[]) => string[]): Area {
  const changes = `${lower}-changes`;
  let mounted: string[] | undefined;
  const reset = (layers: string[]): void => {
    const lowers = [...above(layers), lower];
    if (mounted?.join() === lowers.join() && removeAdditions(path, `${changes}/upper`, lowers, '')) return;
    if (mounted) unmount(path);
    rmSync(changes, { recursive: true, force: true });
    for (const name of ['upper', 'work']) mkdirSync(join(changes, name), { recursive: true });
    mount(overlay(lowers, path, changes));
    mounted = lowers;
  };
  return { path, watched: `${changes}/upper`, reset };
}

/** The tree stays at its plain path too, because a virtual environment has that path written into it. */
export function alsoAt(path: string, area: Area): Area {
  let isMounted = false;
  const reset = (layers: string[]): void => {
    if (isMounted) unmount(path);
    area.reset(layers);
    mount(bind(area.path, path));
    isMounted = true;
  };
  return { ...area, path, reset };
}

/** Most hooks only add files, which can be undone without a new mount. Returns whether that was all there was. */
function removeAdditions(path: string, upper: string, lowers: string[], folder: string): boolean {
  return readdirSync(join(upper, folder)).every((entry) => {
    const name = join(folder, entry);
    const below = lowers.find((lower) => lstatOf(join(lower, name)));
    if (below === undefined) {
      rmSync(join(path, name), { recursive: true, force: true });
      return true;
    }
    const [now, before] = [lstatSync(join(upper, name)), lstatSync(join(below, name))];
    if (!now.isDirectory() || now.mode !== before.mode || !removeAdditions(path, upper, lowers, name)) return false;
    // A folder that was deleted and made again hides all that was in it.
    const [sample] = readdirSync(join(below, name));
    return sample !== undefined && lstatOf(join(path, name, sample)) !== undefined;
  });
}
