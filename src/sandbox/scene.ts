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

export function stubScript({ exit, output, only }: Stub): string {
  const others = only ? `case " $* " in *${quote(` ${only} `)}*) ;; *) exit 0 ;; esac\n` : '';
  return `#!/bin/sh\n${others}printf %s ${quote(output)}\nexit ${exit}\n`;
}
