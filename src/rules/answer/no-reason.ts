import { ON_BASH, tableGuard } from '../examples.ts';
import type { Rule } from '../types.ts';

export const noReason: Rule = {
  id: 'answer/no-reason',
  severity: 'warning',
  summary: 'The model is refused and not told why.',
  about: `A model that is not told why tries the same thing in another way. With exit 2 it reads stderr and nothing else. In JSON it
reads the reason that belongs to the decision, and never \`systemMessage\`.`,
  example: {
    fires: { wire: ON_BASH, script: tableGuard("echo 'Write a migration instead.'\nexit 2") },
    mended: { script: tableGuard("echo 'Write a migration instead.' >&2\nexit 2") },
  },

  check({ verdict, execution: { exitCode, stdout, timedOut } }) {
    const isToldOfRefusal = ['block', 'feedback'].includes(verdict.effect) && verdict.toModel.length > 0;
    if (!isToldOfRefusal || verdict.reason?.trim() || verdict.context || timedOut || ![0, 2].includes(exitCode))
      return undefined;
    const key = /"permissionDecision"/.test(stdout)
      ? 'permissionDecisionReason'
      : /"behavior"/.test(stdout)
        ? 'message'
        : 'reason';
    return {
      cause: exitCode === 2 ? 'stderr' : 'json',
      message: `The model is refused and reads only: ${JSON.stringify(verdict.toModel[0]?.replace(/\[.*\]: /s, ''))}.`,
      fix:
        exitCode === 2
          ? 'Write the reason to stderr. With exit 2 the client does not use plain stdout.'
          : `Give the reason in "${key}", beside the decision.`,
      at: 'message',
      output: stdout,
    };
  },
};
