import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, statfsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeFiles } from '../files.ts';
import type { Plan } from '../messages.ts';
import { SANDBOX_FOLDER } from '../nesting.ts';
import { bind, mount, overlay, privileged } from './mount.ts';
import { namespaceProcesses } from './namespace-processes.ts';
import { CALLS_FOLDER, enterNewRoot, SANDBOX_HOME, SCRATCH_FOLDERS, SPACED_FOLDER } from './new-root.ts';
import { homeArea, scratchArea } from './scratch-area.ts';
import type { Area, World } from './world.ts';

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
  const plain = overlayArea(plan.tree, 'tree', (layers) => [...layers.map((name) => `layers/${name}`), 'mask']);
  const mounts = [plan.tree, ...plan.shown.map(({ target }) => target)];
  const spaced = alsoAt(spacedPath, plain);
  return {
    home: SANDBOX_HOME,
    tmp: '/tmp',
    calls: CALLS_FOLDER,
    tools: { path: SANDBOX_FOLDER, own: 'tools' },
    tree: (isSpaced) => (isSpaced ? spaced : plain),
    areas: [
      homeArea(SANDBOX_HOME, () => plan.homeLinks, mounts),
      ...SCRATCH_FOLDERS.map((path) => scratchArea(path, mounts)),
      ...writable.map(({ target }, index) => overlayArea(target, `writable-${index}`, () => [])),
    ],
    processes,
    diskIsFull: () => {
      const { bavail, ffree } = statfsSync('.');
      return bavail === 0 || ffree === 0;
    },
  };
}

function overlayArea(path: string, lower: string, above: (layers: string[]) => string[]): Area {
  const changes = `${lower}-changes`;
  let isMounted = false;
  const reset = (layers: string[]): void => {
    if (isMounted) unmount(path);
    rmSync(changes, { recursive: true, force: true });
    for (const name of ['upper', 'work']) mkdirSync(join(changes, name), { recursive: true });
    mount(overlay([...above(layers), lower], path, changes));
    isMounted = true;
  };
  return { path, watched: `${changes}/upper`, reset };
}

/** The tree stays at its plain path too, because a virtual environment has that path written into it. */
function alsoAt(path: string, area: Area): Area {
  let isMounted = false;
  const reset = (layers: string[]): void => {
    if (isMounted) unmount(path);
    area.reset(layers);
    mount(bind(area.path, path));
    isMounted = true;
  };
  return { ...area, path, reset };
}

function unmount(path: string): void {
  privileged('umount', '--no-canonicalize', '--no-mtab', '--lazy', path);
}
