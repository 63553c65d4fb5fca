import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../support/system/paths.ts';
import { causeOf } from '../support/system/read.ts';
import { isAccessible, lstatOf } from '../support/system/stat.ts';
import { UserError } from '../support/user-error.ts';

/** `-c` asks APFS for a clone. */
const COPY_FLAGS = process.platform === 'darwin' ? ['-cRPp'] : ['-RP', '--preserve=mode,timestamps'];

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** Copies what can be read of a folder, links as links, without the absolute paths in `leftOut`. */
export function copyFolder(from: string, to: string, leftOut: string[] = []): void {
  mkdirSync(to, { recursive: true });
  const whole: string[] = [];
  for (const name of readdirSync(from)) {
    const path = join(from, name);
    if (leftOut.includes(path)) continue;
    if (leftOut.some((other) => isWithin(other, path))) copyFolder(path, join(to, name), leftOut);
    else whole.push(path);
  }
  for (let start = 0; start < whole.length; start += 500) {
    const paths = whole.slice(start, start + 500);
    // Not the `cp` on PATH, which on a Mac may be GNU's.
    if (spawnSync('/bin/cp', [...COPY_FLAGS, ...paths, to], { stdio: 'ignore' }).status === 0) continue;
    for (const path of paths) copyWithCare(path, join(to, basename(path)));
  }
}

export function removeFolder(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // A copy of a read-only project has read-only folders.
    spawnSync('/bin/sh', ['-c', 'chmod -R u+rwx "$0"; rm -rf "$0"', path]);
  }
}

/** Slower than `cp`, but it tells a file that the user cannot read either from a copy that has failed. */
function copyWithCare(from: string, to: string): void {
  const canCopy = (path: string): boolean => {
    const stats = lstatOf(path);
    return Boolean(stats?.isSymbolicLink() || ((stats?.isFile() || stats?.isDirectory()) && isAccessible(path)));
  };
  try {
    removeFolder(to);
    cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true, filter: canCopy });
  } catch (error) {
    throw new UserError(`Cannot copy ${from} into the sandbox: ${causeOf(error)}.`);
  }
}
