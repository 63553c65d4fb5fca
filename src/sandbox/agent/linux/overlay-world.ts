import { spawnSync } from 'node:child_process';
import { mkdirSync, statfsSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isWithin } from '../../../support/system/paths.ts';
import { writeFiles } from '../../files.ts';
import type { Plan } from '../../messages.ts';
import { SANDBOX_FOLDER } from '../../nesting.ts';
import { homeArea, scratchArea } from '../scratch-area.ts';
import { SPACED_FOLDER, type World } from '../world.ts';
import { namespaceProcesses } from './namespace-processes.ts';
import { CALLS_FOLDER, enterNewRoot, SANDBOX_HOME, SCRATCH_FOLDERS } from './new-root.ts';
import { alsoAt, overlayArea } from './overlay-area.ts';

/** SIOCSIFFLAGS with IFF_UP, for a machine without `ip`. */
const LOOPBACK_UP = 'socket(S, 2, 2, 0); ioctl(S, 0x8914, my $request = pack("a16 s x22", "lo", 1))';

/** The project under an overlay, at its own path, in a root that shows little else. */
export function overlayWorld(plan: Plan): World {
  const processes = namespaceProcesses(plan);
  if (spawnSync('ip', ['link', 'set', 'lo', 'up']).status !== 0) spawnSync('perl', ['-e', LOOPBACK_UP]);

  const spacedPath = join(SPACED_FOLDER, basename(plan.tree));
  const writable = plan.shown.filter(({ access }) => access === 'write');
  enterNewRoot(plan, [plan.tree, spacedPath, ...writable.map(({ target }) => target)]);

  // A file in a middle layer hides the user's `.git`, whether that is a folder or a worktree's pointer.
  writeFiles('mask', { '.git': '' });
  writeLinks('mask', plan.tree, plan.links);
  const plain = overlayArea(plan.tree, 'tree', (layers) => [...layers.map((name) => `layers/${name}`), 'mask']);
  const others = writable.map(({ target }, index) => {
    writeLinks(`mask-${index}`, target, plan.links);
    return overlayArea(target, `writable-${index}`, () => [`mask-${index}`]);
  });
  const mounts = [plan.tree, ...plan.shown.map(({ target }) => target), ...Object.keys(plan.links)];
  const spaced = alsoAt(spacedPath, plain);
  return {
    home: SANDBOX_HOME,
    tmp: '/tmp',
    calls: CALLS_FOLDER,
    tools: { path: SANDBOX_FOLDER, own: 'tools' },
    tree: (isSpaced) => (isSpaced ? spaced : plain),
    areas: [
      homeArea(SANDBOX_HOME, plan.homeLinks, mounts),
      ...SCRATCH_FOLDERS.map((path) => scratchArea(path, mounts)),
      ...others,
    ],
    moves: [],
    processes,
    diskIsFull: () => {
      const { bavail, ffree } = statfsSync('.');
      return bavail === 0 || ffree === 0;
    },
  };
}

/** Fills a layer for `top` with links that lead straight to their targets, since the way between may be out of sight. */
function writeLinks(layer: string, top: string, links: Plan['links']): void {
  mkdirSync(layer, { recursive: true });
  for (const [path, target] of Object.entries(links).filter(([path]) => isWithin(path, top))) {
    const link = join(layer, relative(top, path));
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(target, link);
  }
}
