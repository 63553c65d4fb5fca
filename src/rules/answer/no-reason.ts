import { basename } from 'node:path';
import type { RunResult } from '../../exec/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { ON_BASH, tableGuard } from '../examples.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { failedCalls, holdsStubOutput, isCheck, reportsOnStdout, withTrace } from './checks.ts';

export const noReason: Rule = {
  id: 'answer/no-reason',
  severity: 'warning',
  summary: 'The model is refused and not told why.',
  about: `A model that is not told why tries the same thing in another way. With exit 2 it reads stderr and nothing else. In JSON it
reads the reason that belongs to the decision, and never \`systemMessage\`.

It also counts when the model is told that a check failed, while the check's report goes to stdout.`,
  example: {
    fires: { wire: ON_BASH, script: tableGuard("echo 'Write a migration instead.'\nexit 2") },
    mended: { script: tableGuard("echo 'Write a migration instead.' >&2\nexit 2") },
  },

  check(result, campaign) {
    const { verdict, execution } = result;
    const { exitCode, stdout, timedOut } = execution;
    const isToldOfRefusal = ['block', 'feedback'].includes(verdict.effect) && verdict.toModel.length > 0;
    if (!isToldOfRefusal || verdict.context || timedOut || ![0, 2].includes(exitCode)) return undefined;
    if (holdsStubOutput(stdout, result) && !reportsOnStdout(result, campaign)) return undefined;
    if (verdict.reason?.trim()) return lostReport(result, campaign);
    if (stdout.trim() === '' && relaysSilentStub(result, campaign)) return undefined;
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

/** The reason may be what the real program prints, in a form that a stub does not have. Or the real one fails only in a fresh clone. */
function relaysSilentStub(result: RunResult, campaign: Campaign): boolean {
  const stubs = result.input.scene?.programs ?? {};
  const calls = withTrace(result, campaign).trace?.programs ?? [];
  const { argv: [last = ''] = [], status } = calls.at(-1) ?? {};
  if (status === 2 && last in campaign.stubs && !(last in stubs)) return true;
  return calls.some(({ argv: [name = ''], asked }) => !asked && stubs[basename(name)]?.output === '');
}

function lostReport(result: RunResult, campaign: Campaign): Diagnostic | undefined {
  const { execution, verdict } = result;
  const isLost = holdsStubOutput(execution.stdout, result) && !holdsStubOutput(verdict.toModel.join('\n'), result);
  if (execution.exitCode !== 2 || !isLost || !failedCalls(result, campaign).some(isCheck)) return undefined;
  return {
    cause: 'report',
    message:
      'The model is told that a check failed, but not what it found: its report goes to stdout, which exit 2 drops.',
    fix: "Send the check's output to stderr, with >&2.",
    at: 'message',
    output: execution.stdout,
  };
}
