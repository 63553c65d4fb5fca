import { factsOf } from '../events.ts';

/** A sentence on the proper way to refuse on an event. */
export function toRefuse(event: string): string {
  const { refusal, ignores = [] } = factsOf(event);
  if (!refusal) return `${event} cannot be refused. Move the check to PreToolUse or UserPromptSubmit.`;
  const byExit = !ignores.includes('exit 2') && 'write the reason to stderr and exit 2';
  const json = refusalJson(event);
  return `To refuse, ${[byExit, json && `print ${JSON.stringify(json)}`].filter(Boolean).join(', or ')}.`;
}

function refusalJson(hookEventName: string): object | undefined {
  const { output = {}, ignores } = factsOf(hookEventName);
  if (output.permissionDecision) {
    return { hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason: '...' } };
  }
  if (output.decision) return { hookSpecificOutput: { hookEventName, decision: { behavior: 'deny', message: '...' } } };
  return ignores?.includes('decision') ? undefined : { decision: 'block', reason: '...' };
}

/** What happens when a refusal is lost, to follow "so ". */
export function withoutRefusal(event: string): string {
  const { refusal, hasTool, holdsAgent } = factsOf(event);
  if (event === 'PermissionRequest') return 'the user is asked as usual, and the tool can run';
  if (refusal === 'feedback') return 'the model is told nothing';
  if (holdsAgent) return 'the agent is let go';
  if (event === 'UserPromptSubmit') return 'the prompt goes to the model';
  return hasTool && refusal ? 'the tool runs' : 'the client goes on';
}
