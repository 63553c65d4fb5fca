import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { claudeFolders } from '../../support/system/claude-folders.ts';
import { isWithin, upwards } from '../../support/system/paths.ts';
import { pathsIn } from '../../support/system/read.ts';
import { isFile, realPath } from '../../support/system/stat.ts';
import type { Shown } from '../messages.ts';
import { OUTWARD_PROGRAMS } from '../outward.ts';
import { TOOLCHAIN_VARIABLES } from './environment.ts';

export const SYSTEM_FOLDERS = '/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /nix /gnu'.split(' ');

const IN_HOME = [
  ...['.nvm', '.fnm', '.local/share/fnm', '.volta', '.bun/bin', '.deno/bin', '.local/share/pnpm', '.cache/node'],
  ...['.pyenv', '.local/bin', '.local/lib', '.local/share/uv/python', '.local/share/uv/tools', '.local/share/pipx'],
  ...['.asdf', '.tool-versions', '.local/share/mise', '.rbenv', '.rustup', '.cargo/bin'],
];

/** What a program needs from beside its `bin`. Whatever else lies there, such as `~/.docker/config.json`, is private. */
const PARTS_OF_A_TOOLCHAIN = new Set([
  ...['bin', 'sbin', 'lib', 'lib64', 'libexec', 'share', 'include', 'etc', 'ssl', 'Cellar', 'opt', 'pyvenv.cfg'],
  ...['node_modules', 'package.json', 'dist', 'src', 'pkg', 'VERSION', 'go.env', 'conf', 'release'],
  ...['gems', 'specifications', 'extensions'],
]);

/** The folders outside the system's that hold the user's programs. The rest of HOME stays out of sight. */
export function findToolchains(home: string): Shown[] {
  const onPath = pathFolders().filter((folder) => mayShow(folder, home));
  const programs = [process.execPath, ...onPath.flatMap(linkTargets)];
  const paths = [
    ...IN_HOME.map((name) => join(home, name)),
    ...TOOLCHAIN_VARIABLES.flatMap((name) => process.env[name] ?? []),
    ...partsIn(process.env.GEM_HOME ?? '', home),
    ...onPath.flatMap((folder) => [folder, ...neededBeside(folder, home)]),
    ...programs.flatMap((program) => [program, ...neededBeside(dirname(program), home)]),
  ];
  const shown = shownAs(
    'read',
    [...new Set(paths)].filter((path) => mayShow(path, home)),
  );
  return outermost(shown.filter(({ source, target }) => mayShow(source, home) && !isSystems(target)));
}

/** Drops what another folder already shows. */
export function outermost(shown: Shown[]): Shown[] {
  const byTarget = new Map(shown.map((one) => [one.target, one]));
  const isCovered = (target: string): boolean => upwards(dirname(target)).some((above) => byTarget.has(above));
  return [...byTarget.values()].filter(({ target }) => !isCovered(target));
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
  const inHome = outermost(shown).filter(({ target }) => isWithin(target, home));
  return Object.fromEntries(inHome.map(({ target }) => [relative(home, target), target]));
}

/** Every copy of a program on PATH, and then in the folders given. */
export function findProgram(name: string, moreFolders: string[] = []): string[] {
  return [...pathFolders(), ...moreFolders].map((folder) => join(folder, name)).filter(existsSync);
}

export function pathFolders(): string[] {
  return [...new Set((process.env.PATH ?? '').split(delimiter).filter(isAbsolute))];
}

export function mayShow(path: string, home: string): boolean {
  const closed = [...claudeFolders(home), '/proc', '/sys', '/dev'];
  return (
    isAbsolute(path) && !closed.some((folder) => isWithin(path, folder)) && !holdsMoreThanTools(resolve(path), home)
  );
}

/** `~/.local` has keyrings in it, and `~/.cargo` and `~/.config` tokens. */
export function holdsMoreThanTools(folder: string, home: string): boolean {
  const inHome = ['.local/share', '.cargo', '.config'].map((name) => join(home, name));
  return ['/tmp', '/private/tmp', '/var/tmp', '/run', '/snap', ...inHome].some((path) => isWithin(path, folder));
}

/** What the programs in a folder need to run. */
function neededBeside(folder: string, home: string): string[] {
  const [packages] = /^.*?\/node_modules(?=\/|$)/.exec(folder) ?? [];
  if (packages) return [packages];
  // Shims belong to a version manager, whose folder holds the versions.
  if (basename(folder) === 'shims') return [dirname(folder)];
  return partsIn(/^(s?bin|condabin)$/.test(basename(folder)) ? dirname(folder) : folder, home);
}

function partsIn(prefix: string, home: string): string[] {
  if (!mayShow(prefix, home) || isSystems(prefix)) return [];
  return pathsIn(prefix).filter((path) => PARTS_OF_A_TOOLCHAIN.has(basename(path)));
}

export function isSystems(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isWithin(path, folder));
}

function linkTargets(folder: string): string[] {
  if (/^(\/usr)?\/s?bin$/.test(folder)) return [];
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isSymbolicLink() && !OUTWARD_PROGRAMS.includes(entry.name))
      .map((entry) => realPath(join(folder, entry.name)))
      .filter(isFile);
  } catch {
    return []; // PATH often names folders that are gone.
  }
}
