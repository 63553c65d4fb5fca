import { copyFileSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { attempt, pathsIn, readText } from '../../support/system/read.ts';
import { lstatOf } from '../../support/system/stat.ts';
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
      for (const path of pathsIn(target)) shadow(path, join(source, basename(path)), depthOf(basename(path)), true);
      // uv installs from a folder of links, but not from a link to a folder.
      for (const wheel of wheelsNamedBy(hooksText, target)) {
        const link = join(source, relative(target, wheel));
        rmSync(link);
        shadow(wheel, link, Number.POSITIVE_INFINITY);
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

/** The unpacked wheels in uv's cache whose package the text names, and those that they need. */
function wheelsNamedBy(text: string, cache: string): Set<string> {
  const archives = pathsIn(cache).filter((path) => /\/archive-v\d+$/.test(path));
  const plain = (name: string): string => name.toLowerCase().replace(/[-.]/g, '_');
  const records = archives
    .flatMap(pathsIn)
    .flatMap(pathsIn)
    .filter((path) => path.endsWith('.dist-info'))
    .map((path) => ({ path, name: plain(basename(path).replace(/-.*/, '')) }));
  const names = new Set(text.match(/\w+([-.]\w+)*/g)?.map(plain));
  const wheels = new Set<string>();
  for (const name of names) {
    for (const { path } of records.filter((record) => record.name === name)) {
      wheels.add(dirname(path));
      const metadata = attempt([], () => readText(join(path, 'METADATA'))) ?? '';
      for (const [, needed = ''] of metadata.matchAll(/^Requires-Dist: ([\w.-]+)/gm)) names.add(plain(needed));
    }
  }
  return wheels;
}

/** Databases at the top, locks and marker files are opened for writing, so they are copied. */
function shadow(from: string, to: string, depth: number, isAtTop = false): void {
  const stats = lstatOf(from);
  if (stats?.isFile() && (isAtTop || /\/\.[^/]*$|\.lock$/.test(from))) copyFileSync(from, to);
  else if (!stats?.isDirectory() || (depth === 0 && !isAtTop)) symlinkSync(from, to);
  else {
    mkdirSync(to);
    if (depth > 0) for (const path of pathsIn(from)) shadow(path, join(to, basename(path)), depth - 1);
  }
}
