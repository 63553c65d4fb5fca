import type { Hook } from '../discover/types.ts';
import type { RunResult } from '../exec/types.ts';
import { combine } from '../protocol/answer/combine.ts';
import type { Verdict } from '../protocol/types.ts';

/** What a guard may do with a call. `fails` is a hook error or a timeout, after which the call goes ahead. */
export const ACTIONS = ['refuses', 'defers', 'asks', 'halts', 'fails', 'rewrites', 'approves', 'passes'] as const;

export type Action = (typeof ACTIONS)[number];

/** A guard's run on one call, or why there is none that counts. */
export interface Answer {
  hook: Hook;
  result?: RunResult;
  why?: string;
}

export function actionOf({ effect, prevents, updatedInput }: Verdict): Action {
  if (effect === 'ask') return 'asks';
  if (effect === 'defer') return 'defers';
  if (prevents) return 'refuses';
  if (effect === 'halt') return 'halts';
  if (effect === 'allow') return 'approves';
  return updatedInput ? 'rewrites' : 'passes';
}

/** To the call a failure is the same as silence, but not to the guard's author. */
export function actionIn({ verdict, execution }: RunResult): Action {
  const action = actionOf(verdict);
  return action === 'passes' && (verdict.error || execution.timedOut) ? 'fails' : action;
}

/** What the client makes of all the answers to one call. */
export function jointVerdict(answers: Answer[]): Verdict {
  const on = (event: string): Verdict =>
    combine(
      event,
      answers.flatMap(({ result }) => (result?.input.event === event ? result.verdict : [])),
    );
  const onPermission = on('PermissionRequest');
  return actionOf(onPermission) === 'passes' ? on('PreToolUse') : onPermission;
}
