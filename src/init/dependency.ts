import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import * as v from 'valibot';
import { askGit, entriesOf } from '../support/system/git.ts';
import { isWithin, upwards } from '../support/system/paths.ts';
import { readText } from '../support/system/read.ts';
import type { Dependency } from './types.ts';

const listed = v.object({ 'hook-selftests': v.string() });

/** The package that depends on the tool: the nearest from `cwd` upwards, or else any in the repository. */
export function findDependency(root: string, cwd: string): Dependency | undefined {
  const tracked = entriesOf(askGit(root, ['ls-files', '-z', '*/package.json'])).map(dirname);
  for (const folder of [...foldersUpTo(root, relative(root, cwd)), ...tracked]) {
    const source = sourceIn(join(root, folder, 'package.json'));
    if (source !== undefined) return { folder, source, bin: binOf(root, folder) };
  }
  return undefined;
}

/** `folder` and those above it, each relative to `root`. */
export function foldersUpTo(root: string, folder: string): string[] {
  const folders = upwards(join(root, folder)).filter((each) => isWithin(each, root));
  return folders.map((each) => relative(root, each) || '.');
}

function sourceIn(manifest: string): string | undefined {
  try {
    const { devDependencies, dependencies } = JSON.parse(readText(manifest).replace(/^\uFEFF/, ''));
    return [devDependencies, dependencies].find((list) => v.is(listed, list))?.['hook-selftests'];
  } catch {
    // A missing or broken manifest lists nothing.
    return undefined;
  }
}

/** A workspace may have its programs installed above it. */
function binOf(root: string, folder: string): string | undefined {
  const having = (name: string): string | undefined =>
    foldersUpTo(root, folder).find((each) => existsSync(join(root, each, name)));
  const installed = having('node_modules/.bin/hook-selftests');
  if (installed === undefined && having('.yarnrc.yml') !== undefined) return undefined;
  return join(installed ?? folder, 'node_modules/.bin');
}
