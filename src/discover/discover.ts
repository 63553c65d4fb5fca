import { homedir } from 'node:os';
import { join } from 'node:path';
import { configFolder } from '../support/system/claude-folders.ts';
import { displayName, isWithin } from '../support/system/paths.ts';
import { isDeleted, isFolder, realPath } from '../support/system/stat.ts';
import { listFiles } from './files.ts';
import { withIds } from './ids.ts';
import { findStart } from './root.ts';
import { isSample } from './samples.ts';
import { unwiredScripts } from './scripts/unwired.ts';
import { isWanted, type Search } from './search.ts';
import { narrow } from './select.ts';
import type { DiscoverOptions, Problem, Project } from './types.ts';
import { loadSites } from './wiring/load.ts';
import { MARKETPLACE_FILE, marketplaceSites } from './wiring/marketplace.ts';
import { installedPluginSites } from './wiring/plugins.ts';
import { namedSite, type Site, siteOf } from './wiring/sites.ts';
import { filesIn, userSites } from './wiring/user-sites.ts';
import { byStrength, wireHooks } from './wiring/wire.ts';

const TEST_FILE = /[/._-](test|spec)s?(__)?[/._-].*\b(sh|bash|py|rb|go|[cm]?[jt]s)$|\.bats$/;

/** Finds a project's hooks. It reads files and runs nothing but `git ls-files`. */
export function discover({ cwd, paths = [], user = false, ...options }: DiscoverOptions): Project {
  const home = realPath(options.home ?? homedir());
  const { root, targets } = findStart(cwd, paths, home, user);
  const claudeHome = user ? realPath(configFolder(home)) : undefined;
  const search: Search = { root, home, user, targets, claudeHome, problems: [], pathFolders: new Set() };

  const files = projectFiles(search);
  const found = projectSites(files, search);
  const samples = found.filter((site) => isSample(site, search));
  const sites = found.filter((site) => !isSample(site, search));
  const loaded = loadSites(claudeHome ? withUsers(sites, claudeHome, search, options.managedFolder) : sites, search);
  const wired = wireHooks(loaded, search);
  const skipped = [...new Set(samples.filter(({ path }) => path.endsWith('.json')).map(({ owner }) => owner))];
  const usersScripts = claudeHome ? filesIn(join(claudeHome, 'hooks'), search) : [];
  const unwired = unwiredScripts([...files, ...usersScripts], wired, skipped, search);

  const project: Project = {
    root,
    hooks: withIds([...wired, ...unwired.map((script) => ({ script }))]),
    wiringFiles: loaded.map(({ file }) => file),
    problems: problemsOf(search),
    testFiles: files.filter((path) => TEST_FILE.test(path.slice(root.length))),
    skipped: skipped.filter((folder) => isWanted(folder, search)).map((folder) => displayName(folder, root, home)),
    pathFolders: [...search.pathFolders],
    claudeHome: search.claudeHome,
  };
  return narrow(project, targets);
}

/** The settings say which plugins are on, so they are read ahead of the rest. */
function withUsers(sites: Site[], claudeHome: string, search: Search, managedFolder?: string): Site[] {
  const all = [...userSites(claudeHome, search, managedFolder), ...sites];
  const settings = all.filter(({ layer, owner }) => layer && (owner === claudeHome || owner === search.root));
  const plugins = installedPluginSites(claudeHome, byStrength(loadSites(settings, search)), search);
  return [...plugins, ...all];
}

function projectFiles(search: Search): string[] {
  if (search.root === search.claudeHome) return [];
  const files = listFiles(search.root, search);
  // Git may ignore a folder that the user has named.
  const unlisted = search.targets.filter(
    (target) => isFolder(target) && isWithin(target, search.root) && !files.some((file) => isWithin(file, target)),
  );
  return [...files, ...unlisted.flatMap((folder) => listFiles(folder, search))];
}

function projectSites(files: string[], search: Search): Site[] {
  const { root, targets } = search;
  const named = targets.flatMap(
    (target) => (!isFolder(target) && !target.endsWith(MARKETPLACE_FILE) && namedSite(target, root)) || [],
  );
  const sites = files
    .flatMap((file) => siteOf(file, root) ?? marketplaceSites(file, search))
    .filter(({ path }) => !isDeleted(path));
  return [...sites, ...named];
}

function problemsOf({ problems, root, home }: Search): Problem[] {
  const byPath = new Map(problems.map(({ path, why }) => [path, why]));
  return Array.from(byPath, ([path, cause]) => ({ file: displayName(path, root, home), cause }));
}
