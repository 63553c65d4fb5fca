import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { World } from './world.ts';

/** PATH for a launch. A folder with a program that must be missing is replaced by links to its other entries. */
export function searchPath({ tools }: World, path: string, without: string[] = []): string {
  const folders = [join(tools.path, 'stand-ins'), ...path.split(delimiter)];
  const thinned = folders.map((folder) => {
    if (!without.some((program) => existsSync(join(folder, program)))) return folder;
    const name = join('without', encodeURIComponent(without.join()), folder);
    if (!existsSync(join(tools.own, name, 'bin'))) {
      mkdirSync(join(tools.own, name, 'bin'), { recursive: true });
      for (const entry of readdirSync(folder).filter((program) => !without.includes(program))) {
        symlinkSync(join(folder, entry), join(tools.own, name, 'bin', entry));
      }
    }
    return join(tools.path, name, 'bin');
  });
  return thinned.join(delimiter);
}
