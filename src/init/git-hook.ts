import { statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { askGit } from '../support/system/git.ts';
import { UserError } from '../support/user-error.ts';
import { addToScript } from './add-to-script.ts';
import { editFile } from './edit-file.ts';
import type { Repository, Step } from './types.ts';

/** git's own pre-commit hook, wherever `core.hooksPath` or a linked worktree puts it. */
export function gitHookStep({ root, launcher }: Repository): Step {
  const path = resolve(gitPath(root, '--git-path', 'hooks'), 'pre-commit');
  const command = `${launcher} --changed`;
  const change = (text: string | undefined): string => {
    if (text !== undefined && !(statSync(path).mode & 0o100))
      throw new UserError('It has no run bit, so git skips it.');
    return addToScript(text, command);
  };
  const edit = {
    file: relative(root, path),
    change,
    byHand: `Have a pre-commit hook run: ${command}`,
    executable: true,
  };
  return editFile(root, edit, [root, gitPath(root, '--git-common-dir')]);
}

/** A path that `git rev-parse` knows, made absolute. */
export function gitPath(cwd: string, ...question: string[]): string {
  const answer = askGit(cwd, ['rev-parse', ...question]);
  if (answer === undefined) throw new UserError('init needs git, and a git repository with a working tree around it.');
  return resolve(cwd, answer.replace(/\n$/, ''));
}
