import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin, upwards } from '../../support/system/paths.ts';
import { pathsIn } from '../../support/system/read.ts';
import { isAccessible, isFolder, lstatOf, realPath } from '../../support/system/stat.ts';
import type { Project, Script } from '../types.ts';
import { hasScriptExtension } from './language.ts';

const NO_HOOKS_THERE = /^(\.git|node_modules|\.?venv|worktrees)$/;

/** What hooks need from beyond the project, and the links that lead there. All paths are absolute. */
export interface Outside {
  /** Folders with scripts, each with the file that is needed most, for a folder that cannot be shown whole. */
  folders: { path: string; file?: string }[];
  /** Wiring files. */
  files: string[];
  /** Real target by path. */
  links: Record<string, string>;
}

/** `mayFollow` says whether a link's real target may be shown. */
export function findOutside(project: Project, mayFollow: (target: string) => boolean): Outside {
  const { root, hooks, wiringFiles, claudeHome } = project;
  const scripts = scriptsOf(project);
  const isOutside = (path: string): boolean => !isWithin(path, root);
  const pluginRoots = hooks.flatMap(({ wiring }) => wiring?.in.pluginRoot ?? []);

  const ways = [...scripts.flatMap(({ via }) => via ?? []), ...wiringFiles.map(({ path }) => path), ...pluginRoots];
  const onTheWay = ways.flatMap(upwards).filter(isLink);
  // A helper may be linked in on its own. A link to anything but code is left to dangle.
  const homes = [join(root, '.claude'), ...(claudeHome ? [join(claudeHome, 'hooks')] : []), ...pluginRoots];
  const beside = [...new Set(homes)].flatMap(linksBelow).filter((link) => mayFollow(realPath(link)));
  const helpers = [...beside.map(realPath), ...scripts.filter(({ path }) => isOutside(path)).flatMap(namedAbove)];

  const folders = [
    ...scripts.map(({ path }) => path),
    ...pluginRoots.map(realPath),
    ...onTheWay
      .filter((link) => /\/\.claude(\/|$)/.test(link))
      .map(realPath)
      .filter(isFolder),
    ...helpers.filter((path) => mayFollow(path) && isCode(path)),
  ];
  return {
    folders: folders.filter(isOutside).map((path) => (isFolder(path) ? { path } : { path: dirname(path), file: path })),
    files: wiringFiles.map(({ path }) => realPath(path)).filter(isOutside),
    links: Object.fromEntries([...onTheWay, ...beside].map((link) => [placeOf(link), realPath(link)])),
  };
}

export function scriptsOf({ hooks }: Project): Script[] {
  return hooks.flatMap(({ script, wiring }) => [script ?? [], wiring?.started.map((one) => one.script) ?? []].flat());
}

function isLink(path: string): boolean {
  return lstatOf(path)?.isSymbolicLink() ?? false;
}

function placeOf(link: string): string {
  return join(realPath(dirname(link)), basename(link));
}

function linksBelow(folder: string): string[] {
  const entries = isFolder(folder) && isAccessible(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries
    .filter(({ name }) => !NO_HOOKS_THERE.test(name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return linksBelow(path);
      return entry.isSymbolicLink() && realPath(path) !== path ? [path] : [];
    });
}

/** What a script names as `../lib/x`. */
function namedAbove({ path, source }: Script): string[] {
  return Array.from(source.matchAll(/\.\.\/(\w[\w.-]*)/g), ([, name = '']) => realPath(join(path, '../..', name)));
}

function isCode(path: string): boolean {
  return isFolder(path) ? pathsIn(path).some(hasScriptExtension) : hasScriptExtension(path) && Boolean(lstatOf(path));
}
