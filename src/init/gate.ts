import { quote } from '../support/shell/quote.ts';
import type { Dependency, Repository } from './types.ts';

const MISSING = 'hook-selftests is neither in node_modules nor on PATH. Install it, or commit with --no-verify.';

/** Git runs the second in place of the first for a merge without conflicts. */
export const GIT_HOOKS = ['pre-commit', 'pre-merge-commit'];

/** Shell commands that run the project's copy of the tool, or the one on PATH, from the top. They download nothing. */
export function gateCommands({ dependency }: Repository, args = '--staged'): string[] {
  if (dependency && !dependency.bin) return [`${throughYarn(dependency)} ${args}`];
  const bin = quote(dependency?.bin ?? 'node_modules/.bin');
  // A new linked worktree has no packages yet, so it may use those of the main one.
  const path = `${bin}:$PATH:$(git rev-parse --git-common-dir)/../${bin}`;
  return [
    `hook_selftests=$(PATH=${path}; command -v hook-selftests) || { echo "${MISSING}" >&2; exit 2; }`,
    `"$hook_selftests" ${args}`,
  ];
}

export function throughYarn({ folder }: Dependency): string {
  return `yarn ${folder === '.' ? '' : `--cwd ${quote(folder)} `}run hook-selftests`;
}
