import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, relative, resolve } from 'node:path';
import { difference } from 'es-toolkit';
import { discover } from '../../discover/discover.ts';
import { SELFTEST_VARIABLE } from '../../discover/scripts/marker.ts';
import type { Project } from '../../discover/types.ts';
import { dependenciesIn } from '../../discover/uses/dependencies.ts';
import { siteOf } from '../../discover/wiring/sites.ts';
import { isObject } from '../../protocol/shapes.ts';
import { displayName, isWithin } from '../../support/system/paths.ts';
import { lstatOf, realPath } from '../../support/system/stat.ts';
import type { CheckOptions } from '../options.ts';
import { hooksTouchedBy, OWN_FILES } from './changed.ts';
import { type Changes, changesSince } from './git-changes.ts';
import { askIndex, type Index, indexToCheck } from './git-index.ts';

/** More names than this may not fit on a command line. */
const MOST_NAMES = 500;

/** The files that a run looks at: the working tree, or a copy of what is staged. */
export interface Tree {
  project: Project;
  /** Absent if every hook is to be checked. */
  changes?: Changes;
  /** The files of hooks that are not on disk as they are here. */
  unstaged?: string[];
  /** Turns the paths in a result back into those of the working tree. */
  restore<T>(result: T): T;
  close(): void;
}

/** The working tree, whatever is staged. */
export function workingTree(options: CheckOptions, project: Project = discoverFor(options)): Tree {
  const changes = options.changed === undefined ? undefined : changesSince(project.root, options.changed);
  return inPlace(project, changes);
}

export async function openTree(options: CheckOptions): Promise<Tree> {
  const onDisk = discoverFor(options);
  const mayBeCommit = options.staged || (options.changed !== undefined && process.env.GIT_INDEX_FILE);
  const index = mayBeCommit ? indexToCheck(onDisk.root, options) : undefined;
  if (!index) return workingTree(options, onDisk);
  const isAsOnDisk = index.edited.length + index.untracked.length + privateSwitches(index, onDisk).length === 0;
  if (isAsOnDisk || !mayAffectHooks(index, onDisk)) return inPlace(onDisk, commitOf(index.staged));
  return stagedTree(index, onDisk, options);
}

/** Ignored settings that turn all hooks off. They are one person's, and would turn the gate off too. */
function privateSwitches({ ignored }: Index, { wiringFiles }: Project): string[] {
  const switches = wiringFiles.filter(({ data }) => isObject(data) && data.disableAllHooks === true);
  return switches.map(({ path }) => path).filter((path) => ignored.includes(path));
}

function discoverFor({ cwd = process.cwd(), paths, user }: CheckOptions): Project {
  return discover({ cwd, paths, user });
}

function inPlace(project: Project, changes: Changes | undefined): Tree {
  return { project, changes, restore: (result) => result, close() {} };
}

/** A file that git ignores is no part of a commit, so an edit to one selects no hook. */
function commitOf(paths: string[]): Changes {
  return { paths, isUnseenChange: () => false, isCommit: true };
}

/** Most commits have nothing to do with hooks, and need no copy. An edit on disk may hide that one has. */
function mayAffectHooks(index: Index, onDisk: Project): boolean {
  const { staged, edited, untracked } = index;
  const differing = [...staged, ...edited];
  if ([...differing, ...untracked].some((path) => OWN_FILES.includes(basename(path)))) return true;
  if (differing.some((path) => path.includes('/.claude/hooks/') || siteOf(path, onDisk.root))) return true;
  if (edited.length > MOST_NAMES || hooksTouchedBy(commitOf(differing), onDisk).size > 0) return true;
  const findMarker = ['--literal-pathspecs', 'grep', '--cached', '-lzF', SELFTEST_VARIABLE, '--', ...edited];
  return edited.length > 0 && askIndex(index, findMarker).length > 0;
}

async function stagedTree(index: Index, onDisk: Project, options: CheckOptions): Promise<Tree> {
  const { copyIndex } = await import('./copy-index.ts');
  const ignored = difference(index.ignored, privateSwitches(index, onDisk));
  const copy = await copyIndex({ ...index, ignored }, onDisk, options.backend !== 'none');
  const inCopy = (path: string): string =>
    isWithin(path, index.top) ? join(copy.top, relative(index.top, path)) : path;
  try {
    const cwd = inCopy(onDisk.root);
    mkdirSync(cwd, { recursive: true });
    const named = (options.paths ?? []).map((path) => inCopy(realPath(resolve(options.cwd ?? '.', path))));
    const found = discover({ cwd, paths: named.filter(lstatOf), user: options.user });
    // A path that the commit does not hold names no hook.
    const hasNone = named.length > 0 && !named.some(lstatOf);
    const project = { ...found, ...(hasNone && { hooks: [], wiringFiles: [] }), borrowed: copy.borrowed };
    const changes = commitOf(index.staged.map(inCopy));
    return {
      project,
      changes,
      unstaged: usedBy(project, changes, [...index.edited, ...index.untracked].map(inCopy)),
      restore: (result) => JSON.parse(JSON.stringify(result).split(inJson(copy.top)).join(inJson(index.top))),
      close: copy.remove,
    };
  } catch (error) {
    copy.remove();
    throw error;
  }
}

/** Those of the paths that the commit's hooks rest on. An author who has mended one must learn that it is not staged. */
function usedBy(project: Project, changes: Changes, paths: string[]): string[] {
  const touched = new Set(changes.paths);
  const dependencies = project.hooks.map(dependenciesIn(project));
  const affected = dependencies.filter(({ includes }) => changes.paths.some(includes));
  const wiringFiles = project.wiringFiles.map(({ path }) => path).filter((path) => touched.has(path));
  const isOurs = (path: string): boolean => affected.length > 0 && OWN_FILES.includes(basename(path));
  return paths
    .filter((path) => isOurs(path) || wiringFiles.includes(path) || affected.some(({ includes }) => includes(path)))
    .map((path) => displayName(path, project.root, homedir()));
}

function inJson(path: string): string {
  return JSON.stringify(path).slice(1, -1);
}
