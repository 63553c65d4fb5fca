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
}

/** What differs between a commit and the working tree. Undefined where git cannot tell. */
export function changesSince(root: string, ref: string): Changes | undefined {
  const top = askGit(root, ['rev-parse', '--show-toplevel'])?.replace(/\n$/, '');
  if (!top) return undefined;
  const commit = askGit(top, ['rev-list', '--timestamp', '--max-count=1', '--end-of-options', `${ref}^{commit}`, '--']);
  const [seconds, id] = commit?.trim().split(' ') ?? [];
  if (!id) {
    if (ref === 'HEAD') return undefined;
    throw new UserError(`--changed: git knows no commit "${ref}". In a shallow clone, fetch it first.`);
  }
  const status = statusOf(top);
  const committed =
    ref === 'HEAD' ? '' : askGit(top, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', id, 'HEAD']);
  if (status === undefined || committed === undefined) return undefined;
  const absolute = (name: string): string => resolve(realPath(top), name);
  const entries = entriesOf(status).map((entry) => ({
    isIgnored: entry.startsWith('!!'),
    path: absolute(entry.slice(3)),
  }));
  const ignored = new Set(entries.filter(({ isIgnored }) => isIgnored).map(({ path }) => path));
  const isUnseen = (path: string): boolean =>
    !isWithin(path, absolute('.')) ||
    ignored.has(path) ||
    upwards(dirname(path)).some(
      (folder) => folder.length > absolute('.').length && (ignored.has(folder) || existsSync(join(folder, '.git'))),
    );
  return {
    paths: [
      ...entries.filter(({ isIgnored }) => !isIgnored).map(({ path }) => path),
      ...entriesOf(committed).map(absolute),
    ],
    isUnseenChange: (path) => (statOf(path)?.ctimeMs ?? 0) >= Number(seconds) * 1000 && isUnseen(path),
  };
}

// To compare a file, git would pass it through its filters, which are commands. Without them it may differ: that is safe.
function statusOf(top: string): string | undefined {
  const filters = entriesOf(askGit(top, ['config', '-z', '--name-only', '--get-regexp', '^filter\\.']));
  if (filters.some((key) => key.includes('='))) return undefined;
  const withoutFilters = filters.flatMap((key) => ['-c', `${key}=`]);
  const options = ['--untracked-files=all', '--ignored=matching', '--ignore-submodules=dirty', '--no-renames'];
  return askGit(top, [...withoutFilters, 'status', '--porcelain', '-z', ...options]);
}
