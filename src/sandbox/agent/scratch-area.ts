import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin } from '../../support/system/paths.ts';
import { lstatOf } from '../../support/system/stat.ts';
import { writeFiles } from '../files.ts';
import type { Area } from './world.ts';

/** Compilers keep these between runs on any machine, and are many times slower without. */
const COMPILER_CACHE = /^(tsx-[^/]+|node-compile-cache|v8-compile-cache-\d+|jiti)$/;

const GIT_CONFIG = `[user]
	name = user
	email = user@example.invalid
[init]
	defaultBranch = main
[safe]
	directory = *
`;

/** A folder that starts empty, but for the mount points in it. */
export function scratchArea(path: string, mounts: string[] = []): Area {
  const inside = mounts
    .filter((mount) => mount !== path && isWithin(mount, path))
    .map((mount) => relative(path, mount));
  const kept = (name: string): boolean => inside.includes(name) || COMPILER_CACHE.test(name);
  const empty = (prefix: string): void => {
    for (const name of readdirSync(join(path, prefix)).map((entry) => join(prefix, entry))) {
      if (kept(name)) continue;
      if (inside.some((mount) => isWithin(mount, name))) empty(name);
      else rmSync(join(path, name), { recursive: true, force: true });
    }
  };
  const reset = (): void => {
    mkdirSync(path, { recursive: true });
    chmodSync(path, 0o755);
    empty('');
  };
  return { path, watched: path, kept, reset };
}

/** A HOME with a git identity and links to the user's toolchains. */
export function homeArea(path: string, links: Record<string, string>, mounts: string[] = []): Area {
  // On a machine where uv has never run, its cache is still none of the hook's writing.
  const area = scratchArea(path, [...mounts, join(path, '.cache/uv')]);
  const reset = (): void => {
    area.reset([]);
    writeFiles(path, { '.gitconfig': GIT_CONFIG });
    for (const name of ['.claude', '.cache']) mkdirSync(join(path, name), { recursive: true });
    for (const [name, target] of Object.entries(links)) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      if (!lstatOf(join(path, name))) symlinkSync(target, join(path, name));
    }
  };
  return { ...area, reset };
}
