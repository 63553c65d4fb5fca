import { cpSync, mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UserError } from '../../support/user-error.ts';
import { writeFiles } from '../files.ts';
import { findProgram } from '../plan/toolchains.ts';
import type { Scene } from '../types.ts';
import { type CleanLayerOptions, commitTree, makeCleanLayer, refsAt } from './clean-layer.ts';
import { dirtyFiles } from './dirty-files.ts';
import { git } from './run.ts';

/** The names of the folders that, laid over the working tree, give a scene its git state. The uppermost is first. */
export type LayersFor = (scene: Scene) => Promise<string[]>;

interface State {
  names: string[];
  commit: string;
}

export function gitLayers(folder: string, root: string, options: Omit<CleanLayerOptions, 'layer'>): LayersFor {
  if (findProgram('git').length === 0) return async () => [];
  const made = new Map<string, Promise<State>>();
  const once = (key: string, below: string[], make: (layer: string) => Promise<string>): Promise<State> => {
    const name = String(made.size);
    const state = made.get(key) ?? make(join(folder, name)).then((commit) => ({ names: [name, ...below], commit }));
    made.set(key, state);
    return state;
  };

  return async ({ dirty, branch = 'main' }) => {
    const clean = await once('clean', [], (layer) => makeCleanLayer({ ...options, layer }));
    const cleanLayer = join(folder, ...clean.names);
    const project = relative(options.tree, root);
    const { names, commit } = dirty
      ? await once('dirty', clean.names, (layer) => makeDirtyLayer(layer, project, cleanLayer, clean.commit))
      : clean;
    if (branch === 'main') return names;
    return (await once(`${commit} ${branch}`, names, (layer) => makeBranchLayer(layer, branch, commit))).names;
  };
}

/** The files that are changed are the scene's own, committed first, so the user's are left alone. */
async function makeDirtyLayer(layer: string, project: string, cleanLayer: string, parent: string): Promise<string> {
  const gitFolder = join(layer, '.git');
  const isObjects = (path: string): boolean => path === join(cleanLayer, '.git/objects');
  cpSync(join(cleanLayer, '.git'), gitFolder, {
    recursive: true,
    preserveTimestamps: true,
    filter: (path) => !isObjects(path),
  });
  mkdirSync(join(gitFolder, 'objects'));
  const options = { cwd: join(layer, project), env: { GIT_DIR: gitFolder, GIT_WORK_TREE: layer } };
  const stage = (files: Record<string, string>): Promise<string> => {
    writeFiles(options.cwd, files);
    return git(['update-index', '--add', '--replace', ...Object.keys(files)], options);
  };

  await stage(dirtyFiles.committed);
  const commit = await commitTree(await git(['write-tree', '--missing-ok'], options), parent, options);
  await stage(dirtyFiles.staged);
  writeFiles(options.cwd, { ...dirtyFiles.changed, ...dirtyFiles.untracked });
  writeFiles(gitFolder, refsAt(commit));
  return commit;
}

async function makeBranchLayer(layer: string, branch: string, commit: string): Promise<string> {
  const ref = `refs/heads/${branch}`;
  await git(['check-ref-format', ref], { cwd: '/' }).catch(() => {
    throw new UserError(`A scene's branch must be a name that git accepts, not ${JSON.stringify(branch)}.`);
  });
  writeFiles(join(layer, '.git'), { HEAD: `ref: ${ref}\n`, [ref]: `${commit}\n` });
  return commit;
}
