import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isWithin } from '../../support/system/paths.ts';
import type { Shown } from '../messages.ts';
import { OUTWARD_PROGRAMS } from '../outward.ts';
import { CACHE_VARIABLES, TOOLCHAIN_VARIABLES } from './environment.ts';

export const SYSTEM_FOLDERS = '/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /nix /gnu'.split(' ');

const IN_HOME = [
  ...['.nvm', '.fnm', '.local/share/fnm', '.volta', '.bun/bin', '.deno/bin', '.local/share/pnpm', '.cache/node'],
  ...['.pyenv', '.local/bin', '.local/lib', '.local/share/uv/python', '.local/share/uv/tools', '.local/share/pipx'],
  ...['.asdf', '.tool-versions', '.local/share/mise', '.rbenv', '.rustup', '.cargo/bin'],
];

const CACHES_IN_HOME = ['.cache/uv', '.npm/_npx', '.npm/_cacache', '.bun/install', '.cache/deno', '.cache/pre-commit'];

const PROGRAM_FOLDER = /^(s?bin|shims|condabin|\.bin)$/;

/** The folders outside the system's that hold the user's programs. The rest of HOME stays out of sight. */
export function findToolchains(home: string): Shown[] {
  const named = (variables: string[]): string[] => variables.flatMap((name) => process.env[name] ?? []);
  const inHome = (names: string[]): string[] => names.map((name) => join(home, name));
  const onPath = pathFolders().filter((folder) => mayShow(folder, home));
  const programFolders = [dirname(process.execPath), ...onPath, ...onPath.flatMap(linkTargetFolders)];
  const read = [...inHome(IN_HOME), ...named(TOOLCHAIN_VARIABLES), ...programFolders.map((at) => prefixOf(at, home))];
  const caches = [...inHome(CACHES_IN_HOME), ...named(CACHE_VARIABLES)];
  const usable = (paths: string[]): string[] => paths.filter((path) => mayShow(path, home));
  return [...shownAs('read', usable(read)), ...shownAs('cache', usable(caches))];
}

/** A path that is a link is shown under both its names. */
export function shownAs(access: Shown['access'], paths: string[]): Shown[] {
  return paths.filter(existsSync).flatMap((path) => {
    const source = realpathSync(path);
    return [...new Set([resolve(path), source])].map((target) => ({ source, target, access }));
  });
}

/** What `~/.pyenv` and the like must lead to in the scratch HOME. */
export function linksIntoHome(shown: Shown[], home: string): Record<string, string> {
  const targets = shown.map(({ target }) => target).filter((target) => isWithin(target, home));
  const outermost = targets.filter((target) => !targets.some((other) => other !== target && isWithin(target, other)));
  return Object.fromEntries(outermost.map((target) => [relative(home, target), target]));
}

/** Every copy of a program on PATH, and then in the folders given. */
export function findProgram(name: string, moreFolders: string[] = []): string[] {
  return [...pathFolders(), ...moreFolders].map((folder) => join(folder, name)).filter(existsSync);
}

function pathFolders(): string[] {
  return [...new Set((process.env.PATH ?? '').split(delimiter).filter(isAbsolute))];
}

function mayShow(path: string, home: string): boolean {
  const isPrivate = [join(home, '.claude'), '/proc', '/sys', '/dev'].some((folder) => isWithin(path, folder));
  return isAbsolute(path) && !isPrivate && !holdsMoreThanTools(resolve(path), home);
}

/** `~/.local` has keyrings in it, and `~/.cargo` a token. */
function holdsMoreThanTools(folder: string, home: string): boolean {
  const mixed = ['/tmp', '/var/tmp', '/run', '/snap', join(home, '.local/share'), join(home, '.cargo')];
  return mixed.some((path) => isWithin(path, folder));
}

/** A program needs the `lib` beside its `bin`. */
function prefixOf(folder: string, home: string): string {
  return PROGRAM_FOLDER.test(basename(folder)) && mayShow(dirname(folder), home) ? dirname(folder) : folder;
}

function linkTargetFolders(folder: string): string[] {
  if (/^(\/usr)?\/s?bin$/.test(folder)) return [];
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isSymbolicLink() && !OUTWARD_PROGRAMS.includes(entry.name))
      .map((entry) => join(folder, entry.name))
      .filter(existsSync)
      .map((link) => dirname(realpathSync(link)));
  } catch {
    return []; // PATH often names folders that are gone.
  }
}
