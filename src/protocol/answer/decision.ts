import { factsOf } from '../events.ts';
import type { JsonObject } from '../types.ts';

/** What a valid JSON answer asks for, as far as its event heeds it. */
export interface AnswerDecision {
  choice?: 'allow' | 'ask' | 'defer' | 'deny';
  reason?: string;
  halts?: boolean;
  stopReason?: string;
  context?: string;
  updatedInput?: JsonObject;
  error?: string;
}

/** The shape that `readStdout` has made sure of. */
interface ValidAnswer {
  continue?: boolean;
  stopReason?: string;
  decision?: 'approve' | 'block';
  reason?: string;
  hookSpecificOutput?: {
    hookEventName?: string;
    permissionDecision?: AnswerDecision['choice'];
    permissionDecisionReason?: string;
    updatedInput?: JsonObject;
    additionalContext?: string;
    action?: string;
    decision?: { behavior: 'allow' | 'deny'; message?: string; interrupt?: boolean; updatedInput?: JsonObject };
  };
}

export function decisionIn(event: string, json: ValidAnswer): AnswerDecision {
  const facts = factsOf(event);
  const blocks = json.decision === 'block' && !facts.ignores?.includes('decision');
  const { hookEventName = event, ...given } = json.hookSpecificOutput ?? {};
  if (hookEventName !== event) {
    const error = `hookSpecificOutput.hookEventName is ${hookEventName}, but the event is ${event}`;
    return blocks ? { choice: 'deny', reason: json.reason } : { error };
  }
  const own: typeof given = Object.fromEntries(Object.entries(given).filter(([key]) => key in (facts.output ?? {})));
  if (own.decision) {
    const { behavior, message, interrupt, updatedInput } = own.decision;
    return behavior === 'allow'
      ? { choice: 'allow', updatedInput }
      : { choice: 'deny', reason: message, halts: interrupt };
  }
  const approves = json.decision === 'approve' && facts.output?.permissionDecision;
  const choice = own.permissionDecision ?? (approves ? 'allow' : undefined);
  const stops = json.continue === false;
  const refusedOtherwise = facts.alsoRefusedBy?.some((way) => way === choice || (way === 'halt' && stops));
  return {
    choice: blocks || refusedOtherwise || own.action === 'decline' ? 'deny' : choice,
    reason:
      (choice && (choice === 'deny' || refusedOtherwise || !blocks) && own.permissionDecisionReason) || json.reason,
    halts: stops && facts.halts,
    stopReason: json.stopReason,
    context: facts.context && own.additionalContext,
    updatedInput: own.updatedInput,
  };
}
