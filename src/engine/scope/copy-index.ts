import {
  appendFileSync,
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { filesOf } from '../../discover/select.ts';
import type { Project } from '../../discover/types.ts';
import { findRepository } from '../../sandbox/git/repository.ts';
import { git } from '../../sandbox/git/run.ts';
import { makeScratch } from '../../sandbox/scratch.ts';
import { isWithin, upwards } from '../../support/system/paths.ts';
import { attempt, pathsIn, readText } from '../../support/system/read.ts';
import { isAccessible, lstatOf, realPath } from '../../support/system/stat.ts';
import { UserError } from '../../support/user-error.ts';
import { askIndex, type Index } from './git-index.ts';

/** Past these, something that git ignores is linked and not copied. */
const MOST_FILES = 1000;
const MOST_BYTES = 32 * 2 ** 20;

const LINK_MODE = '120000';
const SUBMODULE_MODE = '160000';

export interface IndexCopy {
  top: string;
  /** What hooks must be able to read of the working tree, because the copy links into it. */
  borrowed: string[];
  remove(): void;
}

/**
 * Checks the index out in a scratch folder, beside the files that git ignores. The user's repository is only read.
 * Without `mayLink` nothing in the copy leads back to the working tree.
 */
export async function copyIndex(index: Index, onDisk: Project, mayLink: boolean): Promise<IndexCopy> {
  const scratch = await makeScratch(index.top);
  const tree = new TreeCopy(index.top, join(scratch.path, basename(index.top)));
  try {
    const entries = entriesIn(index);
    await checkOut(entries, tree);
    const withMode = (mode: string): string[] => entries.filter((each) => each.mode === mode).map(({ path }) => path);
    for (const path of withMode(LINK_MODE)) tree.link(path, readlinkSync(tree.at(path)));
    // The index holds these as a pointer or a cipher (LFS, git-crypt), and a filter is a command, which we do not run.
    for (const name of askIndex(index, ['ls-files', '-z', ':(exclude,attr:!filter)']))
      tree.refill(join(index.top, name));

    const scripts = onDisk.hooks.flatMap(filesOf);
    const isLinked = (path: string): boolean =>
      mayLink && !scripts.some((script) => isWithin(script, path)) && isLarge(path);
    const linked = [...index.ignored, ...withMode(SUBMODULE_MODE)].flatMap((path) => tree.bring(path, isLinked));
    tree.exclude(linked);
    for (const { path } of onDisk.wiringFiles) tree.redirect(path);
    // Installed packages lead on into the rest of the tree, as workspaces and editable installs do.
    const rest = pathsIn(index.top).filter((path) => basename(path) !== '.git' && !lstatOf(path)?.isSymbolicLink());
    return { top: tree.to, borrowed: linked.length > 0 ? rest : [], remove: scratch.remove };
  } catch (error) {
    scratch.remove();
    throw new UserError(`Cannot copy the staged files to a scratch folder: ${(error as Error).message}`);
  }
}

interface Entry {
  mode: string;
  path: string;
  /** As `git update-index --index-info` takes it. */
  line: string;
}

function entriesIn(index: Index): Entry[] {
  const untracked = new Set(index.untracked);
  return askIndex(index, ['ls-files', '-z', '--stage', '-t']).flatMap((tagged) => {
    const line = tagged.slice(2);
    const path = join(index.top, line.slice(line.indexOf('\t') + 1));
    const isOutsideSparseCheckout = tagged.startsWith('S') && !lstatOf(path);
    return isOutsideSparseCheckout || untracked.has(path) ? [] : [{ mode: line.slice(0, 6), path, line }];
  });
}

/** Makes the copy a repository that borrows the user's history, since hooks may ask git about it. */
async function checkOut(entries: Entry[], { from, to }: TreeCopy): Promise<void> {
  const repository = await findRepository(from, homedir());
  if (!repository) throw new Error('git finds no repository.');
  const { objectFormat, objectStores, commonFolder, head } = repository;
  const gitFolder = join(to, '.git');
  mkdirSync(join(gitFolder, 'info'), { recursive: true });
  await git(['init', '--quiet', '--template=', `--object-format=${objectFormat}`], { cwd: to });
  writeFileSync(join(gitFolder, 'objects/info/alternates'), objectStores.join('\n'));
  if (head) writeFileSync(join(gitFolder, 'HEAD'), `${head.commit}\n`);
  for (const name of ['shallow', 'info/exclude'].filter((each) => existsSync(join(commonFolder, each))))
    writeFileSync(join(gitFolder, name), readText(join(commonFolder, name)));

  const input = entries.map(({ line }) => `${line}\0`).join('');
  await git(['update-index', '-z', '--index-info'], { cwd: to, input });
  await git(['checkout-index', '--all', '--index'], { cwd: to });
}

/** Each method takes a path of the working tree, and changes its counterpart in the copy. */
export class TreeCopy {
  constructor(
    readonly from: string,
    readonly to: string,
  ) {}

  at(path: string): string {
    return join(this.to, relative(this.from, path));
  }

  /** A link within the tree stays within the copy, and one that leaves it keeps its target. */
  link(path: string, target: string): void {
    const absolute = resolve(dirname(path), target);
    rmSync(this.at(path), { force: true });
    symlinkSync(isWithin(absolute, this.from) ? relative(dirname(path), absolute) || '.' : absolute, this.at(path));
  }

  /** Takes the text from disk, and keeps the staged mode. */
  refill(path: string): void {
    const mode = this.isOwnFile(path) && lstatOf(path)?.isFile() && lstatOf(this.at(path))?.mode;
    if (!mode) return;
    copyFileSync(path, this.at(path));
    chmodSync(this.at(path), mode);
  }

  /** Adds what the index lacks. Returns the paths that it linked. */
  bring(path: string, isLinked: (path: string) => boolean): string[] {
    const stats = lstatOf(path);
    const present = lstatOf(this.at(path));
    if (!stats || basename(path) === '.git' || !this.hasRoomFor(path) || (present && !present.isDirectory())) return [];
    mkdirSync(dirname(this.at(path)), { recursive: true });
    if (!present && isLinked(path)) {
      symlinkSync(path, this.at(path));
      return [path];
    }
    if (stats.isDirectory()) {
      mkdirSync(this.at(path), { recursive: true });
      return pathsIn(path).flatMap((inner) => this.bring(inner, isLinked));
    }
    if (!present && stats.isSymbolicLink()) this.link(path, readlinkSync(path));
    if (!present && stats.isFile() && isAccessible(path)) copyFileSync(path, this.at(path));
    return [];
  }

  /** A pattern that ends in a slash does not match a link. */
  exclude(paths: string[]): void {
    const patterns = paths.map((path) => `\n/${relative(this.from, path).replace(/[\\*?[ ]/g, '\\$&')}\n`);
    appendFileSync(join(this.to, '.git/info/exclude'), patterns.join(''));
  }

  /** Wiring that names a script by its absolute path must reach the staged script. */
  redirect(path: string): void {
    const text = this.isOwnFile(path) ? attempt([], () => readText(this.at(path))) : undefined;
    if (!text?.includes(`${this.from}/`)) return;
    rmSync(this.at(path));
    writeFileSync(this.at(path), text.split(`${this.from}/`).join(`${this.to}/`));
  }

  private isOwnFile(path: string): boolean {
    return isWithin(path, this.from) && this.hasRoomFor(path) && Boolean(lstatOf(this.at(path))?.isFile());
  }

  /** Nothing is written through a link: it may lead to the user's own files. */
  private hasRoomFor(path: string): boolean {
    const parent = upwards(dirname(this.at(path))).find(lstatOf) ?? '/';
    return realPath(parent) === parent && Boolean(lstatOf(parent)?.isDirectory());
  }
}

export function isLarge(top: string): boolean {
  const paths = [top];
  let bytes = 0;
  for (const path of paths) {
    const stats = lstatOf(path);
    bytes += stats?.size ?? 0;
    const inner = stats?.isDirectory() ? pathsIn(path) : [];
    if (paths.length + inner.length > MOST_FILES || bytes > MOST_BYTES) return true;
    paths.push(...inner);
  }
  return false;
}
