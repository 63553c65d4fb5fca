import { realpathSync } from 'node:fs';
import { isWithin } from '../../support/system/paths.ts';
import { git } from './run.ts';

/** The user's repository, which is only ever read. */
export interface Repository {
  /** The top of the working tree. */
  tree: string;
  gitFolder: string;
  /** Differs from `gitFolder` in a linked worktree. */
  commonFolder: string;
  objectFormat: string;
  /** Absent before the first commit. */
  head?: { commit: string; tree: string };
  /** Its own object store, then those that it borrows from. */
  objectStores: string[];
}

/** The repository that the project is part of. One that ignores the project, or that holds all of HOME, is not. */
export async function findRepository(root: string, home: string): Promise<Repository | undefined> {
  const ask = (...args: string[]): Promise<string[]> =>
    git(['-c', 'core.quotePath=false', ...args], { cwd: root }).then(
      (output) => output.split('\n'),
      () => [],
    );
  const facts = ['--path-format=absolute', '--show-toplevel', '--git-dir', '--git-common-dir', '--show-object-format'];
  const [[top, gitFolder, commonFolder, objectFormat], [commit, headTree], counts] = await Promise.all([
    ask('rev-parse', ...facts),
    ask('rev-parse', 'HEAD', 'HEAD^{tree}'),
    ask('count-objects', '-v'),
  ]);
  if (!top || !gitFolder || !commonFolder || !objectFormat) return undefined;

  const tree = realpathSync(top);
  if (!isWithin(root, tree)) return undefined;
  if (tree !== root && (isWithin(home, tree) || (await ask('check-ignore', root)).length > 0)) return undefined;
  const borrowed = counts.flatMap((line) => line.match(/^alternate: (\/.*)/)?.[1] ?? []);
  return {
    tree,
    gitFolder,
    commonFolder,
    objectFormat,
    head: commit && headTree ? { commit, tree: headTree } : undefined,
    objectStores: [`${commonFolder}/objects`, ...borrowed],
  };
}
