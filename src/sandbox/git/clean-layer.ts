import { appendFileSync, chmodSync, cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf } from '../../support/system/git.ts';
import { isAccessible, lstatOf } from '../../support/system/stat.ts';
import { writeFiles } from '../files.ts';
import type { Repository } from './repository.ts';
import { type GitOptions, git } from './run.ts';

/** Past these, a file is committed by its hash alone, so that a large tree is not copied. */
const MOST_FILES_STORED = 2000;
const MOST_BYTES_STORED = 1024 * 1024;
/** Past this, even hashing an untracked file takes too long, and the scene ignores it. */
const MOST_BYTES_HASHED = 64 * 1024 * 1024;

export interface CleanLayerOptions {
  /** The folder to write `.git` into. */
  layer: string;
  tree: string;
  /** Where its files are taken from: the tree itself, or a copy without what is private. */
  source: string;
  repository?: Repository;
  /** Where the sandbox shows the repository's object stores. */
  shownStores: string[];
  /** Ignored folders that are links in the sandbox, and so escape a pattern that ends in a slash. */
  linked: string[];
  /** Files that differ in the sandbox, because they name a path which is elsewhere there. */
  adapted: string[];
}

/**
 * Makes a `.git` in which the working tree, as it is now, is committed on main, on top of the user's history.
 * Returns that commit.
 */
export async function makeCleanLayer(site: CleanLayerOptions): Promise<string> {
  const { layer, source: tree, repository, shownStores, linked, adapted } = site;
  const gitFolder = join(layer, '.git');
  writeEmptyRepository(gitFolder, { config: config(repository), 'info/exclude': '' });
  if (repository) borrowFrom(repository, gitFolder);
  else appendFileSync(join(gitFolder, 'info/exclude'), 'node_modules/\n.venv/\n');
  exclude(gitFolder, linked);

  // The user's objects stay out of reach here, because git touches the time of any that it would write again.
  const options = { cwd: tree, env: { GIT_DIR: gitFolder, GIT_WORK_TREE: tree } };
  const treeId = await stageEverything(gitFolder, options).catch(() => {
    rmSync(join(gitFolder, 'index'), { force: true }); // A sparse index cannot be read without its objects.
    return stageEverything(gitFolder, options);
  });
  if (existsSync(join(tree, '.gitmodules'))) await detachSubmodules(layer, options);
  if (adapted.length > 0) await takeAsUnchanged(adapted, options);
  const head = repository?.head;
  const commit = head?.tree === treeId ? head.commit : await commitTree(treeId, head?.commit, options);
  writeFiles(gitFolder, { ...refsAt(commit), 'objects/info/alternates': shownStores.join('\n') });
  return commit;
}

/** Writes the commit as text, so that git does not look for its parent. */
export function commitTree(tree: string, parent: string | undefined, options: GitOptions): Promise<string> {
  const person = 'user <user@example.invalid> 1735732800 +0000';
  const lines = [`tree ${tree}`, ...(parent ? [`parent ${parent}`] : []), `author ${person}`, `committer ${person}`];
  const input = `${lines.join('\n')}\n\nWork so far\n`;
  return git(['hash-object', '-t', 'commit', '-w', '--stdin'], { ...options, input });
}

export function refsAt(commit: string): Record<string, string> {
  return {
    'refs/heads/main': `${commit}\n`,
    'refs/remotes/origin/main': `${commit}\n`,
    'refs/remotes/origin/HEAD': 'ref: refs/remotes/origin/main\n',
  };
}

function writeEmptyRepository(gitFolder: string, files: Record<string, string>): void {
  for (const name of ['objects/info', 'refs/tags', 'hooks']) mkdirSync(join(gitFolder, name), { recursive: true });
  writeFiles(gitFolder, { HEAD: 'ref: refs/heads/main\n', ...files });
}

/** A submodule points into the user's `.git`, which is hidden. Git takes one with no commit as unchanged. */
async function detachSubmodules(layer: string, options: GitOptions): Promise<void> {
  const entries = entriesOf(await git(['ls-files', '-z', '--stage'], options));
  for (const path of entries.flatMap((entry) => entry.match(/^160000 .*?\t(.*)/s)?.[1] ?? [])) {
    writeEmptyRepository(join(layer, path, '.git'), { 'info/exclude': '*\n' });
  }
}

async function takeAsUnchanged(names: string[], options: GitOptions): Promise<void> {
  const tracked = await git(['--literal-pathspecs', 'ls-files', '-z', '--', ...names], options);
  await git(['update-index', '-z', '--assume-unchanged', '--stdin'], { ...options, input: tracked });
}

function borrowFrom({ gitFolder, commonFolder }: Repository, layerFolder: string): void {
  const copy = (from: string, name: string): void => {
    if (!existsSync(join(from, name))) return;
    cpSync(join(from, name), join(layerFolder, name), { preserveTimestamps: true, dereference: true });
    chmodSync(join(layerFolder, name), 0o644);
  };
  for (const name of readdirSync(gitFolder).filter((entry) => /^(index$|sharedindex\.)/.test(entry)))
    copy(gitFolder, name);
  for (const name of ['shallow', 'info/exclude']) copy(commonFolder, name);
}

async function stageEverything(gitFolder: string, options: GitOptions): Promise<string> {
  const listing = await git(['ls-files', '-z', '--modified', '--others', '--exclude-standard'], options);
  const stored: string[] = [];
  const hashed: string[] = [];
  const ignored: string[] = [];
  for (const name of new Set(entriesOf(listing))) {
    const path = join(options.cwd, name);
    const stats = lstatOf(path);
    const size = stats?.size ?? 0;
    const isUnreadable = stats?.isFile() && !isAccessible(path);
    if (stats?.isDirectory() || isUnreadable || size > MOST_BYTES_HASHED) ignored.push(name);
    else (size <= MOST_BYTES_STORED && stored.length < MOST_FILES_STORED ? stored : hashed).push(name);
  }
  exclude(gitFolder, ignored);

  const add = ['update-index', '-z', '--add', '--remove', '--replace'];
  if (stored.length > 0) await git([...add, '--stdin'], { ...options, input: stored.join('\0') });
  if (hashed.length > 0) await git([...add, '--info-only', '--stdin'], { ...options, input: hashed.join('\0') });
  return git(['write-tree', '--missing-ok'], options);
}

function exclude(gitFolder: string, names: string[]): void {
  const patterns = names.map((name) => `\n/${name.replace(/[\\*?[ ]/g, '\\$&')}\n`);
  appendFileSync(join(gitFolder, 'info/exclude'), patterns.join(''));
}

function config(repository: Repository | undefined): string {
  return `[core]
	repositoryformatversion = 1
	checkStat = minimal
	trustctime = false
[extensions]
	objectformat = ${repository?.objectFormat ?? 'sha1'}
[diff]
	ignoreSubmodules = all
[gc]
	auto = 0
[remote "origin"]
	url = https://git.example.invalid/team/project.git
	fetch = +refs/heads/*:refs/remotes/origin/*
[branch "main"]
	remote = origin
	merge = refs/heads/main
`;
}
