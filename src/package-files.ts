import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A file that ships in the package. This module lies one folder deep, in `src/` and once bundled in `dist/`. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version;
}
