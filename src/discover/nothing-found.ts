import { UserError } from '../support/user-error.ts';
import type { Project } from './types.ts';

/** Throws unless the project has a hook or a wiring file. */
export function refuseEmpty({ hooks, wiringFiles, problems, skipped }: Project, paths: string[]): void {
  if (hooks.length + wiringFiles.length > 0) return;
  const lines = [
    `No hooks in ${paths.join(', ') || 'this project'}: no script has a "# CLAUDE_HOOK_SELFTEST" line, and no settings file, plugin or skill wires one.`,
    ...problems.map(({ file, cause }) => `${file}: ${cause}`),
    ...skipped.slice(0, 3).map(skippedLine),
  ];
  throw new UserError(lines.join('\n'));
}

export function skippedLine(folder: string): string {
  return `${folder} looks like a fixture or a template. Name it to have it checked.`;
}
