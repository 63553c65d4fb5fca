import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isWithin } from '../../support/system/paths.ts';
import { killGroup } from '../../support/system/processes.ts';
import { lstatOf } from '../../support/system/stat.ts';
import { copyFolder } from '../files.ts';
import { LIMITS } from '../limits.ts';
import type { Plan } from '../messages.ts';
import { homeArea, scratchArea } from './scratch-area.ts';
import { difference, snapshot } from './snapshot.ts';
import { writeStandIns } from './stand-ins.ts';
import type { Area, Processes, World } from './world.ts';

/** A copy of the project and a scratch HOME, all in the agent's folder. */
export function copyWorld(plan: Plan): World {
  const at = (...names: string[]): string => join(plan.folder, ...names);
  process.chdir(plan.folder);
  mkdirSync('calls');
  writeStandIns('tools', at('calls'));
  const copy = treeCopy(plan, at('work', basename(plan.tree)));
  const areaAt = (path: string): Area => ({ path, watched: path, reset: (layers) => copy.reset(path, layers) });
  const [plain, spaced] = [areaAt(copy.path), areaAt(at('My Projects', basename(plan.tree)))];
  const inCopy = (path: string): string =>
    isWithin(path, plan.tree) ? join(copy.path, relative(plan.tree, path)) : path;
  const links = (): Record<string, string> =>
    Object.fromEntries(Object.entries(plan.homeLinks).map(([name, target]) => [name, inCopy(target)]));
  return {
    home: at('home'),
    tmp: at('tmp'),
    calls: at('calls'),
    tools: { path: at('tools'), own: 'tools' },
    tree: (isSpaced) => (isSpaced ? spaced : plain),
    areas: [homeArea(at('home'), links), scratchArea(at('tmp'))],
    processes: groupProcesses,
    diskIsFull: () => false,
  };
}

/** Without a process namespace, a hook's processes are those of its group. */
const groupProcesses: Processes = {
  prefix: [],
  anyLeft: (leader) => killGroup(leader, 0),
  killAll: (leader) => void killGroup(leader),
  spareAll: () => {},
  excess: (leader) => {
    const members = spawnSync('pgrep', ['-g', String(leader)], { encoding: 'utf8' }).stdout ?? '';
    return members.split('\n').length > LIMITS.processes ? 'process-flood' : undefined;
  },
};

/** Copies the tree once. After that, only the paths that differ are copied again. */
function treeCopy(plan: Plan, firstPath: string): { path: string; reset(path: string, layers: string[]): void } {
  const leftOut = ['.git', ...Object.keys(plan.linked)].map((name) => join(plan.tree, name));
  copyFolder(plan.tree, firstPath, leftOut);
  for (const [name, target] of Object.entries(plan.linked)) symlinkSync(target, join(firstPath, name));
  let pristine = snapshot({ watched: firstPath });
  let laid: string[] = [];

  const restore = (name: string, to: string): void => {
    const sources = /^\.git(\/|$)/.test(name) ? laid : [...laid, plan.tree];
    const source = sources.map((folder) => join(folder, name)).find(lstatOf);
    const isFolder = source !== undefined && lstatOf(source)?.isDirectory();
    const link = plan.linked[name];
    if (isFolder && !link && lstatOf(to)?.isDirectory()) return;
    rmSync(to, { recursive: true, force: true });
    if (link) symlinkSync(link, to);
    else if (isFolder) mkdirSync(to);
    else if (source) cpSync(source, to, { preserveTimestamps: true, verbatimSymlinks: true });
  };

  const copy = {
    path: firstPath,
    reset(path: string, layers: string[]): void {
      for (const folder of [copy.path, dirname(path)]) mkdirSync(folder, { recursive: true });
      if (path !== copy.path) renameSync(copy.path, path);
      copy.path = path;
      const wanted = layers.map((name) => join(plan.layers, name));
      const changedLayers = [
        ...laid.filter((one) => !wanted.includes(one)),
        ...wanted.filter((one) => !laid.includes(one)),
      ];
      const inLayers = changedLayers.flatMap((layer) => [...snapshot({ watched: layer }).keys()]);
      const stale = new Set([...difference(pristine, snapshot({ watched: path })), ...inLayers]);
      laid = wanted;
      for (const name of [...stale].sort()) {
        // Never through a link: it may lead to the user's own files.
        if (isRealFolder(path, dirname(name))) restore(name, join(path, name));
      }
      pristine = snapshot({ watched: path });
    },
  };
  return copy;
}

function isRealFolder(top: string, name: string): boolean {
  return name === '.' || (isRealFolder(top, dirname(name)) && Boolean(lstatOf(join(top, name))?.isDirectory()));
}
