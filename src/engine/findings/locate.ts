import { relative } from 'node:path';
import type { Hook, Project } from '../../discover/types.ts';
import { relatedFiles } from '../../discover/uses/related.ts';
import type { Diagnostic } from '../../rules/types.ts';
import { withoutComments } from '../../support/text/comments.ts';
import type { Place } from '../../support/text/place.ts';

const LONGEST_LINE = 2000;

/** The line of the script that fits the first clue to fit any. Else the script's first line, or else the wiring. */
export function locate({ script, wiring }: Hook, clues: Diagnostic['clues'] = []): Place {
  if (!script) return wiring?.place ?? { file: '.', line: 1, column: 1 };
  const lines = withoutComments(script.source)
    .split('\n')
    .map((text, index) => ({ text: text.slice(0, LONGEST_LINE), line: index + 1 }));
  const tests = selftestLines(lines);
  for (const clue of clues.filter((one) => one !== '')) {
    const columnIn = (text: string): number => (typeof clue === 'string' ? text.indexOf(clue) : text.search(clue));
    const hit = lines.find(({ text, line }) => !tests.has(line) && columnIn(text) >= 0);
    if (hit) return { file: script.file, line: hit.line, column: columnIn(hit.text) + 1 };
  }
  return { file: script.file, line: 1, column: 1 };
}

export function sourceLineAt({ file, line }: Place, project: Project, hook?: Hook): string | undefined {
  const scripts = [hook?.script, ...(hook?.wiring?.started.map(({ script }) => script) ?? [])];
  const known = [...scripts, ...project.wiringFiles].find((one) => one?.file === file);
  const related = (): { source: string } | undefined =>
    hook?.script && relatedFiles(hook.script, project).find(({ path }) => relative(project.root, path) === file);
  return (known ?? related())?.source.split('\n')[line - 1]?.trimEnd().slice(0, LONGEST_LINE);
}

/** A test repeats the hook's words, so the blocks that are named for it are passed over. */
function selftestLines(lines: { text: string; line: number }[]): Set<number> {
  const inTest = new Set<number>();
  let isInside = false;
  for (const { text, line } of lines) {
    if (/^[\w}]/.test(text)) isInside = /self_?test|^\w*(CASES|TESTS)\b/i.test(text) && !/^(import|from)\b/.test(text);
    else if (isInside) inTest.add(line);
  }
  return inTest;
}
