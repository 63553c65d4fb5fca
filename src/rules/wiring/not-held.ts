import { join } from 'node:path';
import { askGit } from '../../support/system/git.ts';
import { isWithin } from '../../support/system/paths.ts';
import { pathsIn } from '../../support/system/read.ts';

/** Why a fresh clone lacks a path that its author may well have. `path` is relative to `root`. */
export function whyNotHeld(path: string, root: string): 'ignored' | 'submodule' | undefined {
  const listed = askGit(root, ['config', '--file', '.gitmodules', '--get-regexp', '\\.path$']) ?? '';
  const submodules = listed.match(/(?<=\.path ).+/g) ?? [];
  const isUnfetched = (folder: string): boolean =>
    isWithin(join(root, path), join(root, folder)) && pathsIn(join(root, folder)).length === 0;
  if (submodules.some(isUnfetched)) return 'submodule';
  return askGit(root, ['check-ignore', '--', path]) === undefined ? undefined : 'ignored';
}
