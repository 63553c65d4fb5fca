import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { askGit, entriesOf } from '../support/system/git.ts';
import { isWithin } from '../support/system/paths.ts';
import { attempt, orUnreadable } from '../support/system/read.ts';
import { isFolder, realPath } from '../support/system/stat.ts';
import type { Search } from './search.ts';

const NOT_THE_PROJECTS =
  /(^|\/)(\.git|node_modules|\.venv|site-packages|__pycache__|\.cache|\.claude\/worktrees)(\/|$)/;

type Walk = Pick<Search, 'home' | 'user' | 'problems'>;

/** The absolute paths of a folder's own files, sorted: what git does not ignore, and all of `.claude`, which it often does. */
export function listFiles(folder: string, walk: Walk): string[] {
  const known = entriesOf(askGit(folder, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']));
  const own = known.filter((name) => !name.endsWith('/') && !NOT_THE_PROJECTS.test(name));
  const files = own.length > 0 ? own.map((name) => `${folder}/${name}`) : walkFolder(folder, walk);
  const claudeFolders = new Set([join(folder, '.claude'), ...files.flatMap((file) => claudeFolderOf(file, folder))]);
  const entered = [...claudeFolders].filter((claude) => mayEnter(claude, walk));
  const all = [...files, ...entered.flatMap((claude) => walkFolder(claude, walk, new Set()))];
  const holdsHome = isWithin(walk.home, folder);
  return [...new Set(all)].filter((file) => !holdsHome || !isWithin(file, walk.home)).sort();
}

/** Every file below `folder`. Links to folders are followed only if `visited` is given to stop loops. */
export function walkFolder(folder: string, walk: Walk, visited?: Set<string>): string[] {
  if (visited?.has(realPath(folder))) return [];
  visited?.add(realPath(folder));
  const entries = attempt(walk.problems, () =>
    orUnreadable(folder, () => readdirSync(folder, { withFileTypes: true })),
  );
  return (entries ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory() && !(visited && entry.isSymbolicLink() && mayEnter(path, walk))) return [path];
    return isForeign(path, walk.home) ? [] : walkFolder(path, walk, visited);
  });
}

/** A link may lead up to a folder that holds everything, or into the user's own settings. */
function mayEnter(link: string, { home, user }: Walk): boolean {
  if (!isFolder(link)) return false;
  const target = realPath(link);
  return (
    !isWithin(dirname(link), target) && !isWithin(home, target) && (user || !isWithin(target, join(home, '.claude')))
  );
}

function isForeign(folder: string, home: string): boolean {
  const lastTwoNames = `${basename(dirname(folder))}/${basename(folder)}`;
  if (folder === home || existsSync(join(folder, 'pyvenv.cfg'))) return true;
  return NOT_THE_PROJECTS.test(basename(folder)) || lastTwoNames === '.claude/worktrees';
}

function claudeFolderOf(file: string, folder: string): string[] {
  const start = file.indexOf('/.claude/', folder.length);
  return start === -1 ? [] : [file.slice(0, start + '/.claude'.length)];
}
