import { existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../../../support/system/paths.ts';
import { lstatOf } from '../../../support/system/stat.ts';
import { LIMITS } from '../../limits.ts';
import type { Plan, Shown } from '../../messages.ts';
import { SANDBOX_FOLDER } from '../../nesting.ts';
import { outermost, SYSTEM_FOLDERS } from '../../plan/toolchains.ts';
import { writeStandIns } from '../stand-ins.ts';
import { bind, type Mount, mount, mountAll, overlay, privileged, unmount } from './mount.ts';
import { alias, readOnlyView } from './read-only-view.ts';

export const SANDBOX_HOME = '/home/sandbox';
export const CALLS_FOLDER = '/run/calls';
export const SCRATCH_FOLDERS = ['/tmp', '/var/tmp', '/dev/shm'];

const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty'];
/** The kernel lets the machine's root write these from any namespace. */
const PROC_CONTROLS = ['sys', 'sysrq-trigger', 'irq', 'bus', 'fs', 'acpi', 'scsi'];
const OWN = '/run/agent';

/**
 * Replaces the root with one that has only the system, the toolchains and scratch folders. The agent is left standing
 * in a folder of its own that a mount has covered: it reaches `tree`, `layers` and the rest by relative paths, and a
 * hook cannot reach them at all.
 */
export function enterNewRoot(plan: Plan, mountPointsToMake: string[]): void {
  const at = (path: string): string => join(plan.folder, path);
  const folder = (path: string): string => {
    mkdirSync(path, { recursive: true });
    return path;
  };
  const tmpfs = (target: string, options: string): Mount => ({ source: 'tmpfs', target, type: 'tmpfs', options });

  mount(tmpfs(plan.folder, 'mode=755'));
  mount(tmpfs(folder(at(OWN)), `mode=755,size=${LIMITS.diskBytes},nr_inodes=${LIMITS.files}`));
  process.chdir(at(OWN));
  folder('empty');
  writeStandIns('tools', CALLS_FOLDER);
  const writable = plan.shown.filter(({ access }) => access === 'write');
  mountAll([
    ...[...SCRATCH_FOLDERS, SANDBOX_HOME, CALLS_FOLDER].map((path) =>
      bind(folder(at(`${OWN}/scratch${path}`)), folder(at(path))),
    ),
    bind(folder(at(`${OWN}/tools`)), folder(at(SANDBOX_FOLDER)), 'ro'),
    bind(plan.treeSource, folder(at(`${OWN}/tree`))),
    bind(plan.layers, folder(at(`${OWN}/layers`))),
    ...writable.map(({ source }, index) => bind(source, folder(at(`${OWN}/writable-${index}`)))),
    ...devices(at('/dev')),
    { source: 'proc', target: folder(at('/proc')), type: 'proc', options: 'nosuid,nodev,noexec' },
    ...PROC_CONTROLS.filter((name) => existsSync(`/proc/${name}`)).map((name) =>
      bind(at(`/proc/${name}`), at(`/proc/${name}`), 'ro,nosuid,nodev,noexec'),
    ),
  ]);

  const system = SYSTEM_FOLDERS.map((path): Shown => ({ source: path, target: path, access: 'read' }));
  const readOnly = outermost([...system, ...plan.shown.filter(({ access }) => access === 'read')]);
  const views = readOnly.flatMap(({ source, target }) => readOnlyView(source, at(target)));
  const caches = plan.shown.filter(({ access }) => access === 'cache').map((shown) => cache(shown, at(shown.target)));
  for (const path of mountPointsToMake) folder(at(path));
  for (const [path, target] of Object.entries(plan.links)) {
    if (mountPointsToMake.some((top) => isWithin(path, top)) || lstatOf(at(path))) continue;
    folder(dirname(at(path)));
    symlinkSync(target, at(path));
  }
  try {
    mountAll([...views, ...caches]);
  } catch (error) {
    // A toolchain on a file system that overlays cannot use stays empty, and hooks that need it are reported.
    if (!existsSync(at('/usr/bin'))) throw error;
  }

  privileged('pivot_root', plan.folder, folder(at('/run/old')));
  unmount('/run/old');
  const covers = Object.entries(plan.covered).filter(([path]) => existsSync(path));
  mountAll([
    ...covers.map(([path, name]) => bind(`${SANDBOX_FOLDER}/stand-ins/${name}`, path, 'ro')),
    ...[...plan.hidden, OWN].map((path) => bind(`${OWN}/empty`, path, 'ro')),
  ]);
  privileged('mount', '--no-mtab', '-o', 'remount,bind,ro', '/');
}

function cache({ source }: Shown, target: string): Mount {
  const lower = alias(realpathSync(source));
  for (const path of [target, `${lower}-changes/upper`, `${lower}-changes/work`]) mkdirSync(path, { recursive: true });
  return overlay([lower], target, `${lower}-changes`);
}

function devices(dev: string): Mount[] {
  const links = { fd: '/proc/self/fd', stdin: 'fd/0', stdout: 'fd/1', stderr: 'fd/2', ptmx: 'pts/ptmx' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(dev, name));
  mkdirSync(join(dev, 'pts'));
  const present = DEVICES.filter((name) => lstatOf(`/dev/${name}`));
  for (const name of present) writeFileSync(join(dev, name), '');
  return [
    ...present.map((name) => bind(`/dev/${name}`, join(dev, name), 'ro,nosuid,noexec')),
    { source: 'devpts', target: join(dev, 'pts'), type: 'devpts', options: 'newinstance,ptmxmode=0666' },
  ];
}
