import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../support/system/paths.ts';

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
    spawnSync('cp', [...COPY_FLAGS, ...whole.slice(start, start + 500), to], { stdio: 'ignore' });
  }
}
