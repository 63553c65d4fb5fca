import { basename, join, posix } from 'node:path';
import type { ProgramCall, Trace } from '../exec/trace/types.ts';
import { absolutePath, projectRelative } from '../inputs/paths.ts';
import { PROJECT } from '../sandbox/types.ts';
import { distinct } from '../support/lists.ts';
import { upwards } from '../support/system/paths.ts';
import { isFile, isFolder } from '../support/system/stat.ts';

// Which files to change, so that git lists them for a hook.

const MOST_FILES = 2;

/** Files that git would list for the hook, where it asks only about some: `git -C web diff -- '*.ts' docs/`. */
export function filesAskedAbout({ programs }: Trace, root: string): string[] {
  const paths = programs.filter(({ argv }) => basename(argv[0] ?? '') === 'git').flatMap(pathsOf);
  return distinct(paths.flatMap((path) => changeableFile(path, root) ?? [])).slice(0, MOST_FILES);
}

function pathsOf({ argv, cwd }: ProgramCall): string[] {
  const folder = absolutePath((argv.includes('-C') && argv[argv.indexOf('-C') + 1]) || '.', cwd);
  const pathspecs = argv.includes('--') ? argv.slice(argv.indexOf('--') + 1) : [];
  const paths = pathspecs
    .map((pathspec) => projectRelative(pathspec.replace(/^:\(glob\)/, '')))
    .filter((pathspec) => /^[\w.*][\w*./-]*$/.test(pathspec) && pathspec !== 'HEAD')
    .map((pathspec) => pathspec.replaceAll('**/', '').replace(/\*+/g, 'sample'))
    .map((path) => (/\w\.\w+$/.test(path) ? path : posix.join(path, 'sample.txt')));
  return (paths.length > 0 || folder === PROJECT ? paths : ['sample.txt']).map((path) => absolutePath(path, folder));
}

/** The project's name for a file at this path, or in it where that is a folder. Undefined if git could not have one. */
export function changeableFile(path: string, root: string): string | undefined {
  if (!path.startsWith(`${PROJECT}/`) || /\/\.git(\/|$)|\/$|\.\./.test(path)) return undefined;
  const name = projectRelative(path);
  if (upwards(join(root, name, '..')).some(isFile)) return undefined;
  return isFolder(join(root, name)) ? `${name}/sample.txt` : name;
}
