import type { Handler, Payload } from '../types.ts';

/** Context past this many characters is saved to a file, and the model gets only a preview. */
export const CONTEXT_LIMIT = 10_000;
export const CONTEXT_PREVIEW = 2_000;

/** How the client names a handler to the model. */
export function handlerLabel({ command, args = [], url, prompt, server, tool }: Handler): string {
  return command === undefined ? (url ?? prompt ?? `${server}/${tool}`) : [command, ...args].join(' ');
}

/** What the model reads after a refusal. Nothing, where only the user is told. */
export function refusalPassage(event: string, handler: Handler, text: string, payload?: Payload): string | undefined {
  switch (event) {
    case 'PreToolUse':
      return `${hookName(event, payload)} hook error: ${text}`;
    case 'PermissionRequest':
      return text;
    case 'PreSkillShellCommand':
      return `[not run: blocked by hook: ${text}]`;
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return `${hookName(event, payload)} hook blocking error from command: "${handlerLabel(handler)}": ${text}`;
    case 'Stop':
    case 'SubagentStop':
      return `Stop hook feedback:\n${text}`;
    case 'TaskCreated':
    case 'TaskCompleted':
    case 'TeammateIdle':
      return `${event} hook feedback:\n${text}`;
    default:
      return undefined;
  }
}

export function contextPassage(event: string, text: string, payload?: Payload): string {
  return `${hookName(event, payload)} hook additional context: ${previewOf(text)}`;
}

export function stdoutPassage(event: string, text: string, payload?: Payload): string {
  if (event === 'PostModelSwitch') return contextPassage(event, text);
  const name = event === 'SessionStart' && payload ? `${event}:${payload.source}` : event;
  return `${name} hook success: ${previewOf(text)}`;
}

function hookName(event: string, payload?: Payload): string {
  return payload?.tool_name ? `${event}:${payload.tool_name}` : event;
}

function previewOf(text: string): string {
  if (text.length <= CONTEXT_LIMIT) return text;
  return `(${text.length} characters, saved to a file; only this preview is shown)\n${text.slice(0, CONTEXT_PREVIEW)}`;
}
