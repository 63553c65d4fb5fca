import { copyFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathsIn } from '../../support/system/read.ts';
import { isFile, lstatOf } from '../../support/system/stat.ts';
import type { Shown } from '../messages.ts';
import { mayShow, shownAs } from './toolchains.ts';

interface Cache {
  /** Its usual places in HOME. */
  names: string[];
  variable?: string;
  /** Words in a hook that uses it. */
  usedBy: RegExp;
}

const CACHES: Cache[] = [
  { names: ['.cache/uv'], variable: 'UV_CACHE_DIR', usedBy: /\buvx?\b/ },
  { names: ['.npm/_npx', '.npm/_cacache'], usedBy: /\bnp[mx]\b/ },
  { names: ['.bun/install'], usedBy: /\bbunx?\b/ },
  { names: ['.cache/deno', 'Library/Caches/deno'], variable: 'DENO_DIR', usedBy: /\bdeno\b/ },
  { names: ['.cache/pre-commit'], usedBy: /\bpre-commit\b/ },
];

/** The caches of package managers, which can do nothing without them where there is no network. */
export function findCaches(home: string): Shown[] {
  return CACHES.flatMap((cache) => shownAs('cache', placesOf(cache, home)));
}

/**
 * Without an overlay, each cache gets a shadow that can be written: folders of its own, with links to what the real
 * one holds. It starts empty unless `hooksText` names its tool.
 */
export function shadowCaches(home: string, scratch: string, hooksText: string): Shown[] {
  return CACHES.flatMap((cache) =>
    placesOf(cache, home).flatMap((target): Shown[] => {
      const source = join(scratch, 'caches', target);
      mkdirSync(source, { recursive: true });
      if (!cache.usedBy.test(hooksText)) return [{ source, target, access: 'cache' }];
      for (const path of pathsIn(target)) {
        // Databases and locks lie at the top, and are written in place.
        if (isFile(path)) copyFileSync(path, join(source, basename(path)));
        else shadow(path, join(source, basename(path)), depthOf(basename(path)));
      }
      return [...shownAs('read', [target]), { source, target, access: 'cache' }];
    }),
  );
}

function placesOf({ names, variable = '' }: Cache, home: string): string[] {
  const named = process.env[variable];
  const paths = named ? [named] : names.map((name) => join(home, name));
  return paths.filter((path) => mayShow(path, home) && existsSync(path));
}

/** How many levels below a folder of a cache its tool writes. uv builds its environments anew from its archive. */
function depthOf(name: string): number {
  if (/^(environments|builds)-v\d/.test(name)) return 0;
  return /^(wheels|sdists|simple|interpreter)-v\d/.test(name) ? 4 : 1;
}

function shadow(from: string, to: string, depth: number): void {
  mkdirSync(to, { recursive: true });
  if (depth === 0) return;
  for (const path of pathsIn(from).filter((entry) => !entry.endsWith('.lock'))) {
    if (depth > 1 && lstatOf(path)?.isDirectory()) shadow(path, join(to, basename(path)), depth - 1);
    else symlinkSync(path, join(to, basename(path)));
  }
}
