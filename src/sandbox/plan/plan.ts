import { existsSync, mkdirSync, mkdtempSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { mapValues } from 'es-toolkit';
import { packageFile } from '../../package-files.ts';
import { claudeFolders } from '../../support/system/claude-folders.ts';
import { isWithin } from '../../support/system/paths.ts';
import { pathsIn } from '../../support/system/read.ts';
import { BACKENDS } from '../backends/backends.ts';
import { copyFolder } from '../files.ts';
import type { Repository } from '../git/repository.ts';
import type { Plan, Shown } from '../messages.ts';
import type { Backend, SandboxOptions } from '../types.ts';
import { findCaches, shadowCaches } from './caches.ts';
import { isPrivate, privatePaths } from './claude-home.ts';
import { CACHE_VARIABLES, cleanEnvironment } from './environment.ts';
import { dependencyFolders, isLarge, largeIgnoredFolders } from './large-folders.ts';
import { mountPoints } from './mount-points.ts';
import { movedPaths } from './moved-paths.ts';
import { findProgram, findToolchains, linksIntoHome, outermost, shownAs } from './toolchains.ts';

const MANAGED_SETTINGS = '/etc/claude-code';

export interface Site extends SandboxOptions {
  scratch: string;
  home: string;
  tree: string;
  repository?: Repository;
}

export interface SitePlan {
  plan: Omit<Plan, 'folder'>;
  /** Where hooks find the history of the user's repository. */
  shownStores: string[];
}

/** Decides what hooks see. */
export async function makePlan(site: Site, backend: Backend): Promise<SitePlan> {
  const { root, tree, home, scratch, repository, show = [], links = {} } = site;
  const { method } = BACKENDS[backend];
  const isCopy = method === 'copy';
  const sources = isCopy ? (site.sources?.() ?? []) : [];
  const layers = join(scratch, 'layers');
  mkdirSync(layers, { recursive: true });

  const { workingTree, hookFolders, secrets } = writableFolders(site, method);
  const isOutside = ({ target }: Shown): boolean =>
    ![workingTree, ...hookFolders].some((folder) => isWithin(target, folder.target));
  const readOnly = [...findToolchains(home), ...shownAs('read', [...show, packageFile('dist/programs')])];
  // With no sandbox, a link would let a hook write to the real cache.
  const hooksText = backend === 'none' ? '' : sources.map(({ source }) => source).join('\n');
  const caches = (isCopy ? shadowCaches(home, mkdtempSync(`${scratch}/`), hooksText) : findCaches(home)).filter(
    isOutside,
  );
  const stores = (repository?.objectStores ?? []).map(
    (source, index): Shown => ({ source, target: isCopy ? source : `/run/history/${index}`, access: 'read' }),
  );
  const shown = [...readOnly.filter(isOutside), ...caches, ...stores, ...hookFolders];

  const shadows = isCopy ? caches.filter(({ access }) => access === 'cache') : [];
  const placeOf = (path: string): string => shadows.find(({ target }) => target === path)?.source ?? path;
  const env = cleanEnvironment();
  for (const name of CACHE_VARIABLES) if (env[name]) env[name] = placeOf(env[name]);

  const copied = [tree, ...hookFolders.map(({ target }) => target), ...Object.keys(links)];
  const isAskedFor = (program: string): boolean => show.some((path) => isWithin(program, realpathSync(path)));
  const clients = findProgram('claude').map((path) => realpathSync(path));
  const holdsHooks = show.some((path) => isWithin(path, MANAGED_SETTINGS));
  const plan: Omit<Plan, 'folder'> = {
    backend,
    method,
    layers,
    root,
    tree,
    treeSource: workingTree.source,
    linked: isCopy ? await linkLargeFolders([workingTree, ...hookFolders], scratch, backend) : {},
    links,
    moved: movedPaths(sources, copied, [home, scratch, ...shown.map(({ target }) => target)]),
    shown,
    hidden: [...(holdsHooks ? [] : [MANAGED_SETTINGS]), ...(isCopy ? [join(tree, '.git'), ...secrets] : [])].filter(
      existsSync,
    ),
    homeLinks: mapValues(homeLinks(site, shown), placeOf),
    covered: Object.fromEntries(clients.filter((path) => !isAskedFor(path)).map((path) => [path, 'claude'])),
    env,
    userHome: home,
    uid: process.getuid?.() ?? 0,
    gid: process.getgid?.() ?? 0,
    pidNamespace: isCopy ? undefined : readlinkSync('/proc/self/ns/pid'),
  };
  return { plan, shownStores: stores.map(({ target }) => target) };
}

interface WritableFolders {
  workingTree: Shown;
  hookFolders: Shown[];
  /** What has been left out of them. */
  secrets: string[];
}

/** The folders that hooks can write. One that holds something private, or that no overlay can use, is copied first. */
function writableFolders(
  { tree, root, home, scratch, claudeHome, hookFolders = [] }: Site,
  method: Plan['method'],
): WritableFolders {
  const writable = (target: string): Shown => ({ source: target, target, access: 'write' });
  const outside = [...hookFolders, claudeHome ?? tree].filter(
    (folder) => existsSync(folder) && !isWithin(folder, tree) && !isWithin(tree, folder),
  );
  const tops = [tree, ...outside];
  const secrets = claudeFolders(home)
    .filter((folder) => tops.some((top) => isWithin(folder, top)))
    .flatMap((folder) => privatePaths(folder, [root, ...hookFolders]));
  const prepared = (folder: Shown): Shown => {
    const { target } = folder;
    // The overlay hides the tree's own `.git`, but another folder's may have a token in its configuration.
    const leftOut = [...secrets, ...(target === tree ? [] : [join(target, '.git')].filter(existsSync))];
    const isUsable = method === 'copy' || canOverlay(target);
    if (isUsable && !leftOut.some((path) => isWithin(path, target))) return folder;
    return { ...folder, source: copyInto(scratch, target, [...leftOut, join(target, '.git')]) };
  };
  return {
    workingTree: prepared(writable(tree)),
    hookFolders: outermost(outside.map(writable)).map(prepared),
    secrets,
  };
}

/** An overlay cannot reach past a mount, nor write to files of a user that the namespace does not know. */
function canOverlay(folder: string): boolean {
  const { uid, gid } = statSync(folder);
  const hasMounts = mountPoints().some((point) => point !== folder && isWithin(point, folder));
  return uid === process.getuid?.() && gid === process.getgid?.() && !hasMounts;
}

function copyInto(scratch: string, from: string, leftOut: string[] = []): string {
  const to = join(mkdtempSync(`${scratch}/copy-`), basename(from));
  copyFolder(from, to, leftOut);
  return to;
}

/** With no sandbox a link would let a hook write to the real folder, so it leads to one copy for all jobs. */
async function linkLargeFolders(folders: Shown[], scratch: string, backend: Backend): Promise<Plan['linked']> {
  const linked: Plan['linked'] = {};
  for (const [index, { source, target }] of folders.entries()) {
    const large = index === 0 ? await largeIgnoredFolders(source) : dependencyFolders(source).filter(isLarge);
    for (const folder of large) {
      linked[join(target, relative(source, folder))] = backend === 'none' ? copyInto(scratch, folder) : folder;
    }
  }
  return linked;
}

/** The scratch HOME's `.claude` is a folder of its own, since scenes put transcripts and the like there. */
function homeLinks({ home, tree, claudeHome, links = {} }: Site, shown: Shown[]): Record<string, string> {
  const asShown = (target: string): Shown => ({ source: target, target, access: 'write' });
  // Only the user's own wiring names the project by way of HOME.
  const others = [...(claudeHome ? [tree] : []), ...Object.keys(links)]
    .filter((path) => !isWithin(home, path))
    .map(asShown);
  const { '.claude': ownFolder, ...inHome } = linksIntoHome([...shown, ...others], home);
  const entriesOf = (folder: string | undefined): [string, string][] =>
    (folder ? pathsIn(folder) : [])
      .filter((path) => !isPrivate(path))
      .map((path) => [`.claude/${basename(path)}`, path]);
  return { ...Object.fromEntries([...entriesOf(claudeHome), ...entriesOf(ownFolder)]), ...inHome };
}
