import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { discover } from '../discover/discover.ts';
import type { Project } from '../discover/types.ts';
import type { CheckOptions } from '../engine/options.ts';
import { copyIndex, type IndexCopy, isLarge, TreeCopy } from '../engine/scope/copy-index.ts';
import { topOf } from '../engine/scope/git-changes.ts';
import { indexToCheck } from '../engine/scope/git-index.ts';
import type { Tree } from '../engine/scope/tree.ts';
import { makeScratch } from '../sandbox/scratch.ts';
import { modelOf } from '../source/model.ts';
import { isWithin } from '../support/system/paths.ts';
import { isFile, lstatOf, realPath } from '../support/system/stat.ts';

/** A copy of the working tree, to try mends on. Its methods take and give the working tree's paths and texts. */
export interface Copy {
  /** As it is now. */
  tree(): Tree;
  write(path: string, text: string, mode: number): void;
  restore(text: string): string;
  remove(): void;
}

export async function copyTree(
  project: Project,
  { cwd = '.', paths = [], user, backend }: CheckOptions,
): Promise<Copy> {
  const top = topOf(project.root) ?? project.root;
  const sources = project.hooks.flatMap((hook) => modelOf(hook, project).files.flatMap(({ path }) => path || []));
  const own = [...sources, ...project.wiringFiles.map(({ path }) => path)].map(realPath);
  const index = topOf(project.root) && indexToCheck(project.root, { staged: true });
  const mayLink = backend !== 'none';
  const copy = index
    ? await copyIndex({ ...index, ignored: [...index.ignored, ...index.untracked] }, project, mayLink)
    : await copyFolder(top, (path) => mayLink && !own.some((file) => isWithin(file, path)) && isLarge(path));
  const inCopy = (path: string): string => (isWithin(path, top) ? join(copy.top, relative(top, path)) : path);
  // A link may lead out of the copy, back to the user's own files.
  const isCopied = (path: string): boolean => isWithin(realPath(dirname(inCopy(path))), copy.top);
  const put = (path: string, text: string | Buffer, mode: number): void => {
    if (!isCopied(path)) return;
    rmSync(inCopy(path), { force: true });
    writeFileSync(inCopy(path), text);
    chmodSync(inCopy(path), mode);
  };
  const isWiring = (path: string): boolean => project.wiringFiles.some((file) => realPath(file.path) === path);
  // Wiring that names a script by its absolute path must reach the copy's.
  const write: Copy['write'] = (path, text, mode) =>
    put(path, isWiring(path) ? text.replaceAll(`${top}/`, () => `${copy.top}/`) : text, mode);
  const restore = (text: string): string => text.replaceAll(copy.top, () => top);

  // Git does not count other line ends or another mode as an edit everywhere.
  for (const path of new Set([...(index ? index.edited : []), ...own])) {
    if (!lstatOf(path) && isCopied(path)) rmSync(inCopy(path), { force: true, recursive: true });
    if (!lstatOf(path)?.isFile() || !isFile(inCopy(path))) continue;
    if (isWiring(path)) write(path, readFileSync(path, 'utf8'), statSync(path).mode);
    else put(path, readFileSync(path), statSync(path).mode);
  }
  const named = paths.map((path) => inCopy(realPath(resolve(cwd, path))));
  return {
    write,
    restore,
    remove: copy.remove,
    tree: () => ({
      project: { ...discover({ cwd: inCopy(project.root), paths: named, user }), borrowed: copy.borrowed },
      restore: (result) => result,
      close() {},
    }),
  };
}

async function copyFolder(top: string, isLinked: (path: string) => boolean): Promise<IndexCopy> {
  const scratch = await makeScratch(top);
  const tree = new TreeCopy(top, join(scratch.path, basename(top)));
  const linked = tree.bring(top, (path) => path !== top && isLinked(path));
  return { top: tree.to, borrowed: linked, remove: scratch.remove };
}
