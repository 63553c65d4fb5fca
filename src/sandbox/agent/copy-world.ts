import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { mapValues } from 'es-toolkit';
import { killGroup } from '../../support/system/processes.ts';
import { writeFiles } from '../files.ts';
import { LIMITS } from '../limits.ts';
import type { Plan } from '../messages.ts';
import { tmpMover } from '../plan/moved-paths.ts';
import { diskWatch } from './disk-watch.ts';
import { folderCopy } from './folder-copy.ts';
import { adoptedProcesses } from './linux/processes.ts';
import { mktempWrapper } from './mktemp.ts';
import { replacer } from './placeholders.ts';
import { homeArea, scratchArea } from './scratch-area.ts';
import { writeStandIns } from './stand-ins.ts';
import type { Processes, World } from './world.ts';

/** Copies of the project and of the other folders with hooks, and a scratch HOME, all in the agent's folder. */
export function copyWorld(plan: Plan): World {
  const at = (...names: string[]): string => join(plan.folder, ...names);
  process.chdir(plan.folder);
  mkdirSync('calls');
  writeStandIns('tools', at('calls'));
  if (process.platform === 'darwin') writeFiles('tools/stand-ins', { mktemp: mktempWrapper('/usr/bin/mktemp') });

  // A space in the project's path breaks some hooks, so its copy's has one too.
  const treePath = at(dirname(plan.tree).includes(' ') ? 'my work' : 'work', basename(plan.tree));
  // These keep their places beside one another, for a script that names `../lib`.
  const folders = plan.shown
    .filter(({ access }) => access === 'write')
    .map(({ source, target }) => ({ source, target, path: at('other', target) }));
  const copies: [string, string][] = folders.map(({ target, path }) => [target, path]);
  const moves = [...copies, ...otherNames(plan, [...copies, [plan.tree, treePath]])];
  const movePaths = replacer([...moves, [plan.tree, treePath]]);
  const moveTmp = tmpMover(plan.moved.inTmp, at('tmp'));
  const move = (text: string): string => moveTmp(movePaths(text));

  const treeAt = folderCopy({ source: plan.treeSource, target: plan.tree, path: treePath }, plan, move);
  const [plain, spaced] = [treeAt(treePath), treeAt(at('My Projects', basename(plan.tree)))];
  const processes = plan.backend === 'landlock' ? adoptedProcesses() : groupProcesses;
  const fillsDisk = diskWatch(plan.folder);
  return {
    home: at('home'),
    tmp: at('tmp'),
    calls: at('calls'),
    tools: { path: at('tools'), own: 'tools' },
    tree: (isSpaced) => (isSpaced ? spaced : plain),
    areas: [
      homeArea(at('home'), mapValues(plan.homeLinks, movePaths)),
      scratchArea(at('tmp')),
      ...folders.map((folder) => folderCopy(folder, plan, move)(folder.path)),
    ],
    moves,
    processes: { ...processes, excess: (leader) => processes.excess(leader) ?? fillsDisk(leader) },
    diskIsFull: () => false,
  };
}

/** A link outside all the copies, such as `~/.claude` itself, is another name for its target. */
function otherNames({ links }: Plan, copies: [string, string][]): [string, string][] {
  const move = replacer(copies);
  return Object.entries(links)
    .filter(([path]) => move(path) === path)
    .map(([path, target]) => [path, move(target)]);
}

/** With nothing to adopt orphans, a hook's processes are those of its group. */
const groupProcesses: Processes = {
  prefix: [],
  anyLeft: (leader) => killGroup(leader, 0),
  killAll: (leader) => void killGroup(leader),
  spareAll: () => {},
  spare: () => {},
  excess: (leader) => {
    const members = spawnSync('pgrep', ['-g', String(leader)], { encoding: 'utf8' }).stdout ?? '';
    return members.split('\n').length > LIMITS.processes ? 'process-flood' : undefined;
  },
};
