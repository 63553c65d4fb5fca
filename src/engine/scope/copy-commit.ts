import { join } from 'node:path';
import type { Project } from '../../discover/types.ts';
import { makeScratch } from '../../sandbox/scratch.ts';
import { askGit } from '../../support/system/git.ts';
import { isWithin } from '../../support/system/paths.ts';
import { UserError } from '../../support/user-error.ts';
import { copyIndex, type IndexCopy } from './copy-index.ts';
import { commitsSince, statusOf, topOf } from './git-changes.ts';

export interface CommitCopy extends IndexCopy {
  /** The counterpart of a path of the working tree. Any other path stays as it is. */
  at(path: string): string;
}

/** The id of the commit that `ref` names. Undefined if there is none, or no repository. */
export function commitId(root: string, ref: string): string | undefined {
  return askGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`])?.trim();
}

/** A scratch copy of the working tree, in which the files that `isRolledBack` picks are as `commit` has them. */
export async function copyCommit(
  project: Project,
  commit: string,
  isRolledBack: (path: string) => boolean,
): Promise<CommitCopy> {
  const top = topOf(project.root);
  const status = top && statusOf(top);
  const committed = top && commitsSince(top, commit);
  if (!status || !committed) throw new UserError('git cannot tell what has changed. See what `git status` says.');
  const ignored = status.filter(({ code }) => code === '!!').map(({ path }) => path);
  const uncommitted = status.filter(({ code }) => code !== '!!').map(({ path }) => path);
  const fromDisk = [...new Set([...committed.paths, ...uncommitted])].filter((path) => !isRolledBack(path));

  const scratch = await makeScratch(top);
  try {
    const file = join(scratch.path, 'index');
    // A split index would leave its shared part in the user's repository.
    const readTree = ['-c', 'core.splitIndex=false', '-c', 'core.hooksPath=/dev/null', 'read-tree', commit];
    if (askGit(top, readTree, { GIT_INDEX_FILE: file }) === undefined)
      throw new UserError(`git cannot read the files of commit ${commit}.`);
    // What is untracked is not checked out, and what is ignored is brought from disk.
    const index = { top, file, staged: [], edited: [], untracked: fromDisk, ignored: [...ignored, ...fromDisk] };
    const copy = await copyIndex(index, project, true);
    return { ...copy, at: (path) => (isWithin(path, top) ? copy.top + path.slice(top.length) : path) };
  } finally {
    scratch.remove();
  }
}
