import { cpSync, mkdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { UserError } from '../../support/user-error.ts';
import { writeFiles } from '../files.ts';
import { findProgram } from '../plan/toolchains.ts';
import type { Scene } from '../types.ts';
import { WORKTREE } from '../types.ts';
import { type CleanLayerOptions, commitTree, makeCleanLayer, refsAt } from './clean-layer.ts';
import { dirtyFiles } from './dirty-files.ts';
import { git } from './run.ts';

/** The parts of a scene that its layers depend on. */
export const GIT_STATE = ['dirty', 'branch', 'committed', 'staged', 'worktree'] as const;

/** The names of the folders that, laid over the working tree, give a scene its git state. The uppermost is first. */
export type LayersFor = (scene: Pick<Scene, (typeof GIT_STATE)[number]>) => Promise<string[]>;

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

  return async ({ dirty, branch = 'main', committed, staged, worktree }) => {
    const project = relative(options.tree, root);
    const gitOf = ({ names }: State): string => join(folder, names[0] ?? '', '.git');
    const clean = await once('clean', [], (layer) => makeCleanLayer({ ...options, layer }));
    const pushed = dirty
      ? await once('dirty', clean.names, (layer) => makeDirtyLayer(layer, project, dirname(gitOf(clean)), clean.commit))
      : clean;
    const base = committed
      ? await once(JSON.stringify([pushed.names, committed, branch]), pushed.names, async (layer) => {
          const commit = await commitFiles(indexIn(layer, project, gitOf(pushed)), committed, pushed.commit);
          await makeBranchLayer(layer, branch, commit);
          return commit;
        })
      : pushed;
    let state = base;
    const lay = async (key: unknown, make: (layer: string) => Promise<unknown>): Promise<void> => {
      const { names } = state;
      state = await once(JSON.stringify([names, key]), names, (layer) => make(layer).then(() => base.commit));
    };
    if (staged) await lay(staged, (layer) => makeStagedLayer(layer, project, gitOf(base), staged));
    if (branch !== 'main') await lay(branch, (layer) => makeBranchLayer(layer, branch, base.commit));
    if (worktree) await lay([worktree], (layer) => makeWorktreeLayer(layer, project, worktree, base.commit));
    return state.names;
  };
}

/** The files that are changed are the scene's own, committed first, so the user's are left alone. */
async function makeDirtyLayer(layer: string, project: string, cleanLayer: string, parent: string): Promise<string> {
  const index = indexIn(layer, project, join(cleanLayer, '.git'));
  const { gitFolder, options, stage } = index;

  const commit = await commitFiles(index, dirtyFiles.committed, parent);
  await stage(dirtyFiles.staged);
  writeFiles(options.cwd, { ...dirtyFiles.changed, ...dirtyFiles.untracked });
  writeFiles(gitFolder, refsAt(commit));
  return commit;
}

async function commitFiles({ options, stage }: Index, files: Record<string, string>, parent: string): Promise<string> {
  await stage(files);
  return commitTree(await git(['write-tree', '--missing-ok'], options), parent, options);
}

async function makeStagedLayer(
  layer: string,
  project: string,
  below: string,
  files: Record<string, string>,
): Promise<void> {
  await indexIn(layer, project, below).stage(files);
}

interface Index {
  gitFolder: string;
  options: { cwd: string; env: Record<string, string> };
  stage(files: Record<string, string>): Promise<string>;
}

/** Gives a layer a copy of the index below it, to stage files in. */
function indexIn(layer: string, project: string, below: string): Index {
  const gitFolder = join(layer, '.git');
  cpSync(below, gitFolder, {
    recursive: true,
    preserveTimestamps: true,
    filter: (path) => path !== join(below, 'objects'),
  });
  mkdirSync(join(gitFolder, 'objects'));
  const options = { cwd: join(layer, project), env: { GIT_DIR: gitFolder, GIT_WORK_TREE: layer } };
  const stage = (files: Record<string, string>): Promise<string> => {
    writeFiles(options.cwd, files);
    return git(['update-index', '--add', '--replace', '--', ...Object.keys(files)], options);
  };
  return { gitFolder, options, stage };
}

/** Its files are not checked out, which would take as long as a copy of the project. */
async function makeWorktreeLayer(layer: string, project: string, branch: string, commit: string): Promise<void> {
  const own = '.git/worktrees/feature';
  const folder = join(project, WORKTREE);
  const ref = await refOf(branch);
  writeFiles(layer, {
    [`${folder}/.git`]: `gitdir: ${relative(folder, own)}\n`,
    [`${own}/gitdir`]: `${relative(own, folder)}/.git\n`,
    [`${own}/commondir`]: '../..\n',
    [`${own}/HEAD`]: `ref: ${ref}\n`,
    [`.git/${ref}`]: `${commit}\n`,
  });
}

async function makeBranchLayer(layer: string, branch: string, commit: string): Promise<void> {
  const ref = await refOf(branch);
  writeFiles(join(layer, '.git'), { HEAD: `ref: ${ref}\n`, [ref]: `${commit}\n` });
}

async function refOf(branch: string): Promise<string> {
  const ref = `refs/heads/${branch}`;
  await git(['check-ref-format', ref], { cwd: '/' }).catch(() => {
    throw new UserError(`A scene's branch must be a name that git accepts, not ${JSON.stringify(branch)}.`);
  });
  return ref;
}
