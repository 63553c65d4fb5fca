import { UserError } from '../support/user-error.ts';
import { insertLines } from './edit-file.ts';

const SHELL_SHEBANG = /^#!.*\b(?:ba|da|z|k)?sh\b/;
const HEADER = /^\uFEFF?(?:(?:#.*|\. .*husky\.sh"?)?\r?(?:\n|$))*/;

/** The command goes first: after an `exec` or `exit` it would never run, and last it would hide an earlier failure. */
export function addToScript(before: string | undefined, command: string): string {
  const text = before || '#!/bin/sh\n';
  if (text.startsWith('#!') && !SHELL_SHEBANG.test(text)) throw new UserError('It is not a shell script.');
  return insertLines(text, HEADER.exec(text)?.[0].length ?? 0, `${command} || exit $?\n`);
}
