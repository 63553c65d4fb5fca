import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { leadsOutside } from '../store/project-path.ts';
import { readUtf8 } from '../support/system/read.ts';
import { withLineEndsOf } from '../support/text/line-ends.ts';
import { UserError } from '../support/user-error.ts';
import { withoutDownloads } from './repair.ts';
import type { Step } from './types.ts';

const MENTION = /(?<![\w-])hook-selftests(?![\w.-])/;

export interface Edit {
  file: string;
  /** The text that it should have. Throws a `UserError` where the file is not one that it can change safely. */
  change(before: string | undefined): string;
  /** What to do in that case. */
  byHand: string;
  executable?: boolean;
}

/** Plans an edit, unless the file is right already, or lies outside `within` and so serves other repositories. */
export function editFile(root: string, { file, change, byHand, ...rest }: Edit, within: string[] = [root]): Step {
  const path = resolve(root, file);
  try {
    const before = readUtf8(path, file, { keepBom: true });
    const after = withoutDownloads(change(before));
    if (after === before) return { kind: 'done', file };
    if (within.every((folder) => leadsOutside(folder, nearestExisting(path)))) {
      throw new UserError('It lies outside this repository.');
    }
    return { kind: 'write', file, before, after, ...rest };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { kind: 'manual', file, advice: `${error.message.replace(`${file}: `, 'It ')} ${byHand}` };
  }
}

export function runsTheTool(text = ''): boolean {
  return text.split('\n').some((line) => MENTION.test(line.replace(/(?:^|\s)#.*/s, '')));
}

/** `addition` put into `text` at the start of a line, with the line ends that `text` has. */
export function insertLines(text: string, offset: number, addition: string): string {
  const head = text.slice(0, offset);
  const lines = head === '' || head.endsWith('\n') ? addition : `\n${addition}`;
  return head + withLineEndsOf(text, lines) + text.slice(offset);
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}
