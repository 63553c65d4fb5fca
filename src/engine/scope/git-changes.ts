import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { askGit, entriesOf } from '../../support/system/git.ts';
import { isWithin, upwards } from '../../support/system/paths.ts';
import { realPath, statOf } from '../../support/system/stat.ts';
import { UserError } from '../../support/user-error.ts';

export interface Changes {
  /** Absolute: edited, new and deleted files, staged or not, and both names of a renamed one. */
  paths: string[];
  /** Git says nothing of what it ignores, or of submodules. Such a file counts if it was touched after the commit. */
  isUnseenChange(path: string): boolean;
  /** They are those of a commit that is being made. */
  isCommit?: boolean;
}

/** A line of `git status`. The two letters say how the index differs from HEAD, and the working tree from the index. */
export interface StatusEntry {
  code: string;
  path: string;
}

/** What differs between a commit and the working tree. Undefined where git cannot tell. */
export function changesSince(root: string, ref: string): Changes | undefined {
  const top = topOf(root);
  const base = top && commitsSince(top, ref);
  const status = base && statusOf(top);
  if (!status) return undefined;
  const ignored = new Set(status.filter(({ code }) => code === '!!').map(({ path }) => path));
  const isUnseen = (path: string): boolean =>
    !isWithin(path, top) ||
    ignored.has(path) ||
    upwards(dirname(path)).some(
      (folder) => folder.length > top.length && (ignored.has(folder) || existsSync(join(folder, '.git'))),
    );
  return {
    paths: [...status.filter(({ code }) => code !== '!!').map(({ path }) => path), ...base.paths],
    isUnseenChange: (path) => (statOf(path)?.ctimeMs ?? 0) >= base.timeMs && isUnseen(path),
  };
}

/** The top of the working tree around a folder. */
export function topOf(folder: string): string | undefined {
  const top = askGit(folder, ['rev-parse', '--show-toplevel'])?.replace(/\n$/, '');
  return top ? realPath(top) : undefined;
}

/** When `ref` was committed, and what differs between it and HEAD. Undefined before the first commit. */
export function commitsSince(top: string, ref: string): { timeMs: number; paths: string[] } | undefined {
  const commit = askGit(top, ['rev-list', '--timestamp', '--max-count=1', '--end-of-options', `${ref}^{commit}`, '--']);
  const [seconds, id] = commit?.trim().split(' ') ?? [];
  if (!id) {
    if (ref === 'HEAD') return undefined;
    throw new UserError(`--changed: git knows no commit "${ref}". In a shallow clone, fetch it first.`);
  }
  const names = ref === 'HEAD' ? '' : askGit(top, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', id, 'HEAD']);
  if (names === undefined) return undefined;
  return { timeMs: Number(seconds) * 1000, paths: entriesOf(names).map((name) => resolve(top, name)) };
}

// To compare a file, git would pass it through its filters, which are commands. Without them it may differ: that is safe.
export function statusOf(top: string, indexFile?: string): StatusEntry[] | undefined {
  const filters = entriesOf(askGit(top, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.']));
  if (filters.some((key) => key.includes('='))) return undefined;
  // A commit holds the modes of the index, even where git is told to overlook those on disk.
  const overrides = [...filters.map((key) => `${key}=`), ...(indexFile ? ['core.fileMode=true'] : [])];
  const options = ['--untracked-files=all', '--ignored=matching', '--ignore-submodules=dirty', '--no-renames'];
  const args = [...overrides.flatMap((setting) => ['-c', setting]), 'status', '--porcelain', '-z', ...options];
  const output = askGit(top, args, { GIT_INDEX_FILE: indexFile });
  if (output === undefined) return undefined;
  return entriesOf(output).map((entry) => ({ code: entry.slice(0, 2), path: resolve(top, entry.slice(3)) }));
}
