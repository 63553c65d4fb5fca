import { type Dirent, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { entriesOf } from '../../support/system/git.ts';
import { isAccessible, lstatOf } from '../../support/system/stat.ts';
import { git } from '../git/run.ts';

const LARGE = 1000;

/** Folders such as `node_modules`, which would cost too much to copy for each job and to search after each run. */
export async function largeIgnoredFolders(tree: string): Promise<string[]> {
  const listIgnored = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const names = await git(listIgnored, { cwd: tree }).then(entriesOf, () => dependencyFolders(tree));
  const folders = names.map((name) => resolve(tree, name)).filter((path) => lstatOf(path)?.isDirectory());
  const large = folders.filter((folder) => folder !== tree && isLarge(folder));
  return large.filter((folder) => !large.some((other) => folder.startsWith(`${other}/`)));
}

/** For a folder that git knows nothing of. */
export function dependencyFolders(top: string): string[] {
  return entriesIn(top)
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) =>
      /^(node_modules|\.?venv)$/.test(name) ? join(top, name) : dependencyFolders(join(top, name)),
    );
}

export function isLarge(top: string): boolean {
  const folders = [top];
  let count = 0;
  for (const folder of folders) {
    const entries = entriesIn(folder);
    count += entries.length;
    if (count >= LARGE) return true;
    folders.push(...entries.filter((entry) => entry.isDirectory()).map((entry) => join(folder, entry.name)));
  }
  return false;
}

function entriesIn(folder: string): Dirent[] {
  return isAccessible(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
}
