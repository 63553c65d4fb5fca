import { factsOf } from '../../protocol/events.ts';
import { howToRefuse } from '../../protocol/refuse.ts';

/** What happens when a refusal is lost, to follow "so ". */
export function withoutRefusal(event: string): string {
  const { refusal, hasTool, holdsAgent } = factsOf(event);
  if (event === 'PermissionRequest') return 'the user is asked as usual, and the tool can run';
  if (refusal === 'feedback') return 'the model is told nothing';
  if (holdsAgent) return 'the agent is let go';
  if (event === 'UserPromptSubmit') return 'the prompt goes to the model';
  return hasTool && refusal ? 'the tool runs' : 'the client goes on';
}

export function toRefuse(event: string): string {
  const way = howToRefuse(event);
  return way ? `To refuse, ${way}.` : `${event} cannot be refused. Move the check to PreToolUse or UserPromptSubmit.`;
}
