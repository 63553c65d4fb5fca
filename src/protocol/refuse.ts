import { factsOf } from './events.ts';

/** The proper way to refuse on an event, to follow "To refuse, ". Undefined where nothing can be refused. */
export function howToRefuse(event: string): string | undefined {
  const { refusal, ignores = [] } = factsOf(event);
  if (!refusal) return undefined;
  const byExit = !ignores.includes('exit 2') && 'write the reason to stderr and exit 2';
  const json = refusalJson(event);
  return [byExit, json && `print ${JSON.stringify(json)}`].filter(Boolean).join(', or ');
}

function refusalJson(hookEventName: string): object | undefined {
  const { output = {}, ignores } = factsOf(hookEventName);
  if (output.permissionDecision) {
    return { hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason: '...' } };
  }
  if (output.decision) return { hookSpecificOutput: { hookEventName, decision: { behavior: 'deny', message: '...' } } };
  return ignores?.includes('decision') ? undefined : { decision: 'block', reason: '...' };
}
