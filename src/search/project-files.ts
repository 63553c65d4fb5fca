import { basename, extname } from 'node:path';
import { countBy, maxBy } from 'es-toolkit';
import type { Project } from '../discover/types.ts';
import type { RunResult } from '../exec/types.ts';
import { absolutePath } from '../inputs/paths.ts';
import { withSubject } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { textAt } from '../support/json/values.ts';
import { matches } from '../support/patterns/match.ts';
import { remembered } from '../support/remember.ts';
import { askGit, entriesOf } from '../support/system/git.ts';

// A hook is written for the files of its project, so these show best what it lets in.

const SOURCE_ENDING = /^\.([jt]sx?|py|go|rs|rb|php|java|kt|cs|swift|dart|c|cpp|vue|svelte|exs?|scala|lua)$/;

/** Without those of the hooks and of other tools, which lie in hidden folders. */
export const projectFiles = remembered(({ root }: Project): string[] =>
  entriesOf(askGit(root, ['ls-files', '-z'])).filter((name) => !/^\.[^/]*\//.test(name)),
);

/** A new file in the project's main language. Many hooks leave plain text alone. */
export const usualFile = remembered((project: Project): string => {
  const endings = projectFiles(project).map((name) => extname(name));
  const counts = Object.entries(countBy(endings, String)).filter(([ending]) => SOURCE_ENDING.test(ending));
  return `src/sample${maxBy(counts, ([, count]) => count)?.[0] ?? '.txt'}`;
});

/** The call on a file of the project that passes the same tests as its own. */
export function withProjectFile({ input, payload, trace }: RunResult, project: Project): Input[] {
  const path = textAt(payload, 'tool_input.file_path');
  if (!path || !trace) return [];
  const tests = trace.comparisons.filter(({ subject, result }) => result && subject && path.endsWith(subject));
  const own = projectFiles(project).find((name) => tests.every(({ pattern }) => fitsPath(pattern, name)));
  return own ? [withSubject(input, absolutePath(own), 'path')] : [];
}

export function fitsPath(pattern: string, name: string): boolean {
  return [absolutePath(name), name, basename(name)].some((form) => matches(pattern, form, 'i'));
}
