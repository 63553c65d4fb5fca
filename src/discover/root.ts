import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { configFolder } from '../support/system/claude-folders.ts';
import { isWithin, upwards } from '../support/system/paths.ts';
import { orUnreadable } from '../support/system/read.ts';
import { isFolder, realPath } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';

const PLUGIN_SIGNS = ['.claude-plugin', 'hooks/hooks.json'];

export interface Start {
  root: string;
  /** What the user named: absolute, and at or below `root` unless it is the user's own. */
  targets: string[];
}

/** The project that the paths belong to, or the one around `cwd`. */
export function findStart(cwd: string, paths: string[], home: string, user: boolean): Start {
  const targets = paths.map((path) => existingPath(cwd, path));
  const claudeHome = configFolder(home);
  const isInSetUp = (path: string): boolean => [claudeHome, realPath(claudeHome)].some((top) => isWithin(path, top));
  // An installed plugin is a project of its own.
  const pluginAround = (path: string): string | undefined =>
    upwards(path).find(
      (folder) => isInSetUp(dirname(folder)) && PLUGIN_SIGNS.some((sign) => existsSync(join(folder, sign))),
    );
  const isUsers = (path: string): boolean => path === home || (isWithin(path, claudeHome) && !pluginAround(path));
  const starts = targets.length > 0 ? targets : [realPath(resolve(cwd))];
  if (!user && starts.some(isUsers)) {
    throw new UserError('Your home folder is no project, and ~/.claude is read only with --user.');
  }
  const [first, ...others] = starts
    .filter((path) => !isUsers(path))
    .map(
      (path) =>
        pluginAround(path) ??
        (targets.length > 0 && isFolder(join(path, '.claude')) ? path : projectAround(path, home)),
    );
  if (first === undefined) return { root: realPath(claudeHome), targets: targets.filter((path) => path !== home) };
  const root = upwards(first).find((folder) => others.every((other) => isWithin(other, folder))) ?? first;
  if (root !== first && isWithin(home, root)) {
    throw new UserError('These paths belong to different projects. Check them one at a time.');
  }
  return { root, targets };
}

/** Whether the client, started here, would find hooks. Skills alone make no project: those of subfolders are loaded too. */
export function hasOwnHooks(folder: string): boolean {
  return ['settings.json', 'hooks'].some((name) => existsSync(join(folder, '.claude', name)));
}

/** The projects below `root` that hold a path, the nearest first. */
export function projectsAbove(path: string, root: string): string[] {
  const folders = upwards(dirname(path)).filter((folder) => folder !== root && isWithin(folder, root));
  return folders.filter((folder) => isFolder(join(folder, '.claude')));
}

function projectAround(path: string, home: string): string {
  const start = isFolder(path) ? path : dirname(path);
  const folders = upwards(start).filter((folder) => folder === start || !isWithin(home, folder));
  const holding = (name: string): string | undefined => folders.find((folder) => existsSync(join(folder, name)));
  return (
    folders.find((folder) => hasOwnHooks(folder) || existsSync(join(folder, '.git'))) ??
    holding('.claude') ??
    holding('.claude-plugin') ??
    holding('hooks/hooks.json') ??
    holding('claude/settings.json') ??
    start
  );
}

// A link to a file stays where it is: its place says which project it belongs to.
function existingPath(cwd: string, path: string): string {
  const absolute = resolve(cwd, path);
  const stats = orUnreadable(path, () => statSync(absolute));
  const claudeFolder = upwards(absolute).find((folder) => basename(folder) === '.claude');
  const kept = claudeFolder ?? (stats.isDirectory() ? undefined : absolute);
  return kept ? join(realPath(dirname(kept)), absolute.slice(dirname(kept).length)) : realPath(absolute);
}
