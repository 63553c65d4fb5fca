import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { askGit, entriesOf } from '../../support/system/git.ts';
import { lstatOf, realPath } from '../../support/system/stat.ts';
import { UserError } from '../../support/user-error.ts';
import type { CheckOptions } from '../options.ts';
import { commitsSince, statusOf, topOf } from './git-changes.ts';

/** The next commit, and how the working tree differs from it. Paths are absolute. */
export interface Index {
  top: string;
  file: string;
  /** What the commit changes. With `--changed=REF`, also what the commits since REF have changed. */
  staged: string[];
  /** Files of the commit that have another text or mode on disk, or are gone. */
  edited: string[];
  /** Files on disk that the commit will not hold. */
  untracked: string[];
  ignored: string[];
}

/** The index, if it is what the run is about: with `--staged`, and with `--changed` while git is making a commit. */
export function indexToCheck(root: string, { staged, changed = 'HEAD' }: CheckOptions): Index | undefined {
  const top = topOf(root);
  const gitFolder = top && askGit(top, ['rev-parse', '--absolute-git-dir'])?.replace(/\n$/, '');
  if (!gitFolder) {
    if (staged) throw new UserError('--staged needs git, and a git repository around the project.');
    return undefined;
  }
  const file = indexOfCommit(top, gitFolder) ?? (staged ? join(gitFolder, 'index') : undefined);
  if (!file) return undefined;

  const status = statusOf(top, file);
  if (!status) throw new UserError('git cannot tell what is staged. See what `git status` says.');
  const having = (code: RegExp): string[] => status.filter((entry) => code.test(entry.code)).map(({ path }) => path);
  const [unmerged] = having(/U|AA|DD/);
  if (unmerged) throw new UserError(`${unmerged} has a merge conflict, so what the commit will hold is still open.`);
  return {
    top,
    file,
    staged: [...having(/^[A-Z]/), ...(commitsSince(top, changed)?.paths ?? [])],
    edited: [...having(/^.[MTD]/), ...overlooked(top, file)],
    // `git add --intent-to-add` puts a name in the index, but nothing in the commit.
    untracked: having(/\?\?|^.A/),
    ignored: having(/!!/),
  };
}

export function askIndex({ top, file }: Pick<Index, 'top' | 'file'>, args: string[]): string[] {
  return entriesOf(askGit(top, args, { GIT_INDEX_FILE: file }));
}

/** Git names the index to its hooks, since `commit -a` and `commit PATH` have one of their own. */
function indexOfCommit(top: string, gitFolder: string): string | undefined {
  const named = process.env.GIT_INDEX_FILE;
  if (!named) return undefined;
  const file = resolve(top, named);
  const folder = realPath(dirname(file));
  const isAnotherRepositorys = folder !== realPath(gitFolder) && existsSync(join(folder, 'HEAD'));
  return existsSync(file) && !isAnotherRepositorys ? file : undefined;
}

/** `git status` says nothing of files that are marked assume-unchanged or skip-worktree. */
function overlooked(top: string, file: string): string[] {
  return askIndex({ top, file }, ['ls-files', '-z', '-v'])
    .filter((entry) => !entry.startsWith('H'))
    .map((entry) => join(top, entry.slice(2)))
    .filter(lstatOf);
}
