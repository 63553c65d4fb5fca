import { isAnswered } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { textAt } from '../../support/json/values.ts';
import type { Diagnostic } from '../types.ts';

/** A WorktreeCreate hook takes the place of git, and its answer is the new folder. */
export function withoutWorktreePath(result: RunResult, { hook, project }: Campaign): Diagnostic | undefined {
  const { input, execution, verdict } = result;
  if (input.event !== 'WorktreeCreate' || !isAnswered(result) || execution.exitCode !== 0 || input.invented)
    return undefined;
  const hasPeer = project.hooks.some(({ id, wiring }) => id !== hook.id && wiring?.event === input.event);
  const named = 'json' in verdict.reading && textAt(verdict.reading.json, 'hookSpecificOutput.worktreePath');
  const last = named || (execution.stdout.trim().split('\n').at(-1) ?? '');
  const isPath = /^(\/|@(PROJECT|HOME)@)|^\S*\/\S*$/.test(last);
  if (isPath || (hasPeer && last === '')) return undefined;
  return {
    cause: 'no worktree path',
    message: `A WorktreeCreate hook replaces git, and must print the path of the new folder. This one prints ${last ? JSON.stringify(last.slice(0, 80)) : 'nothing'}, so no worktree can be started.`,
    fix: 'Make the worktree in the hook (git worktree add), print its absolute path, and send all other output to stderr.',
    place: hook.wiring?.place,
    output: execution.stdout,
  };
}
