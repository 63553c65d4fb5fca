import { basename, extname, join, posix } from 'node:path';
import { maxBy } from 'es-toolkit';
import type { Project } from '../discover/types.ts';
import type { ProgramCall, Trace } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import { absolutePath, projectRelative } from '../inputs/paths.ts';
import { sampleText } from '../inputs/payload/templates.ts';
import type { Input } from '../inputs/types.ts';
import { dirtyFiles } from '../sandbox/git/dirty-files.ts';
import { PROJECT } from '../sandbox/types.ts';
import { textAt } from '../support/json/values.ts';
import { distinct } from '../support/lists.ts';
import { upwards } from '../support/system/paths.ts';
import { isFile, isFolder } from '../support/system/stat.ts';
import { fitsPath, usualFile, withProjectFile } from './project-files.ts';

// Which files to change or to name, so that git has something to say of them.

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

/** Where git is asked about the file of a call, the input with a file that git knows and that passes the same tests. */
export function withTrackedFile(result: RunResult, project: Project): Input[] {
  const { input, payload } = result;
  const made = changeableFile(textAt(payload, 'tool_input.file_path') ?? '', project.root);
  return [
    ...withProjectFile(result, project),
    ...(made ? [{ ...input, scene: { ...input.scene, committed: { [made]: sampleText(made, 1) } } }] : []),
  ];
}

/** The file to change next in a dirty scene. It is like the one of that scene that has passed the hook's tests. */
export function fileToChange({ input, trace }: RunResult, project: Project): string {
  const held = trace?.comparisons.filter(({ result }) => result) ?? [];
  const others = input.scene?.dirty ? Object.keys(dirtyFiles.changed).map((name) => `src/sample${extname(name)}`) : [];
  const passed = (name: string): number => held.filter(({ pattern }) => fitsPath(pattern, name)).length;
  return maxBy([usualFile(project), ...others], passed) as string;
}

export function asksGitAboutFile({ payload, trace }: RunResult): boolean {
  const name = projectRelative(textAt(payload, 'tool_input.file_path') ?? '');
  const calls = trace?.programs.filter(({ argv }) => basename(argv[0] ?? '') === 'git') ?? [];
  return name !== '' && calls.some(({ argv }) => argv.some((word) => word.endsWith(name)));
}
