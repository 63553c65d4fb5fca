import { basename, join, posix } from 'node:path';
import type { Project } from '../discover/types.ts';
import type { ProgramCall, Trace } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import { absolutePath, projectRelative } from '../inputs/paths.ts';
import { sampleText } from '../inputs/payload/templates.ts';
import { withSubject } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { PROJECT } from '../sandbox/types.ts';
import { textAt } from '../support/json/values.ts';
import { distinct } from '../support/lists.ts';
import { matches } from '../support/patterns/match.ts';
import { remembered } from '../support/remember.ts';
import { askGit, entriesOf } from '../support/system/git.ts';
import { upwards } from '../support/system/paths.ts';
import { isFile, isFolder } from '../support/system/stat.ts';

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
export function withTrackedFile({ input, payload, trace }: RunResult, project: Project): Input[] {
  const path = textAt(payload, 'tool_input.file_path');
  if (!path || !trace) return [];
  const tests = trace.comparisons.filter(({ subject, result }) => result && subject && path.endsWith(subject));
  const passes = (name: string): boolean =>
    tests.every(({ pattern }) =>
      [absolutePath(name), name, basename(name)].some((form) => matches(pattern, form, 'i')),
    );
  const own = trackedFiles(project).find(passes);
  const made = changeableFile(path, project.root);
  return [
    ...(own ? [withSubject(input, absolutePath(own), 'path')] : []),
    ...(made ? [{ ...input, scene: { ...input.scene, committed: { [made]: sampleText(made, 1) } } }] : []),
  ];
}

export function asksGitAboutFile({ payload, trace }: RunResult): boolean {
  const name = projectRelative(textAt(payload, 'tool_input.file_path') ?? '');
  const calls = trace?.programs.filter(({ argv }) => basename(argv[0] ?? '') === 'git') ?? [];
  return name !== '' && calls.some(({ argv }) => argv.some((word) => word.endsWith(name)));
}

const trackedFiles = remembered(({ root }: Project): string[] => entriesOf(askGit(root, ['ls-files', '-z'])));
