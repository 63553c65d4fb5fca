import { basename } from 'node:path';
import { quote } from '../support/shell/quote.ts';
import { HOME, type Scene, type Stub, WORKTREE } from './types.ts';

export const STUB_FOLDER = `${HOME}/.stubs`;

/** The folder that the hook starts in, relative to the project. */
export function startFolder({ cwd, worktree }: Scene): string {
  return cwd ?? (worktree ? WORKTREE : '.');
}

export function stubFiles({ programs = {} }: Scene): Record<string, string> {
  return Object.fromEntries(
    Object.entries(programs).map(([name, stub]) => [`${STUB_FOLDER}/${name}`, stubScript(stub)]),
  );
}

export function stubScript({ exit, output, only, when }: Stub): string {
  const unless = (word: string | undefined, action: string): string =>
    word ? `case " $* " in *${quote(` ${word} `)}*) ;; *) ${action} ;; esac\n` : '';
  const others = unless(when, `exec "${realProgram('"${0##*/}"')}" "$@"`) + unless(only, 'exit 0');
  return `#!/bin/sh\n${others}printf %s ${quote(output)}\nexit ${exit}\n`;
}

/** Shell code for the path of a program, past any stub of that name. */
export function realProgram(name: string): string {
  return `$(PATH=\${PATH#*/${basename(STUB_FOLDER)}:} command -v ${name})`;
}
