import type { Effect, JsonObject } from '../protocol/types.ts';
import { type StreamMessage, type Take, WATCHING } from './types.ts';

/** What the real client made of one event. */
export interface Diagnostic {
  effect: Effect;
  /** How many handlers it started each time, on the events on which it reports that. */
  started?: number;
  /** The hooks' passages that reached the model. */
  toModel: string[];
}

const PASSAGE =
  /(?:\b[A-Z]\w+(?::\S+)? hook (?:error|feedback|success|additional context|blocking error)|\[not run: blocked by hook).*?(?=\n*<\/system-reminder>|$)/gs;

const LOOKS_LIKE_PROCEEDING: Record<string, Effect> = {
  SubagentStop: 'halt',
  PreModelSwitch: 'allow',
  PreSkillShellCommand: 'allow',
};
const HALTED = ['hook_stopped', 'stop_hook_prevented', 'aborted_tools'];

const onTask = (take: Take, event: string): Effect | false => modelRead(take, `${event} hook feedback`) && 'block';
const onStop = (take: Take, event: string): Effect | false => roundsOf(event, take) > 1 && 'block';

/** The signs of an effect, on each event that can have one. */
const SIGNS: Record<string, (take: Take, event: string) => Effect | false> = {
  PreToolUse: onCall,
  PermissionRequest: onCall,
  PostToolUse: afterTool,
  PostToolUseFailure: afterTool,
  UserPromptSubmit: onPrompt,
  UserPromptExpansion: onPrompt,
  PreSkillShellCommand: (take) => modelRead(take, 'blocked by hook', 'Operation stopped by hook') && 'block',
  PostToolBatch: (take) => ending(take) === 'hook_stopped' && 'halt',
  Stop: onStop,
  SubagentStop: onStop,
  PreCompact: (take) => resultText(take).startsWith('Compaction blocked') && 'block',
  PreModelSwitch: (take) =>
    resultText(take).includes('was blocked by') && (resultText(take).endsWith('to confirm)') ? 'ask' : 'block'),
  TaskCreated: onTask,
  TaskCompleted: onTask,
};

export function observe(event: string, take: Take): Diagnostic {
  const responses = responsesTo(event, take);
  const rounds = roundsOf(event, take);
  const passages = take.requests.flatMap(({ texts }) => texts.flatMap((text) => text.match(PASSAGE) ?? []));
  const effect = SIGNS[event]?.(take, event) || 'proceed';
  // A hook of another event may have ended the turn.
  const halted =
    HALTED.includes(ending(take)) && responses.some(({ stdout }) => /"(continue|interrupt)"/.test(`${stdout}`));
  return {
    effect: halted && effect !== 'ask' ? 'halt' : effect,
    started: rounds > 0 ? Math.round(responses.length / rounds) - 1 : undefined,
    toModel: [...new Set(passages.map((passage) => passage.trim()))],
  };
}

/** Whether the effect that we predict is the one observed, or one that looks the same from outside. */
export function agrees(event: string, predicted: Effect, observed: Effect): boolean {
  return predicted === observed || (observed === 'proceed' && LOOKS_LIKE_PROCEEDING[event] === predicted);
}

/** Why the client rejected a tool call before any hook saw it. */
export function rejectionIn({ requests }: Take): string | undefined {
  const [, error = ''] = /<tool_use_error>([^<]*)/.exec(requests.flatMap(({ texts }) => texts).join('\n')) ?? [];
  const [, cause] = /"message": "([^"]+)/.exec(error) ?? /^(.+?)\.?$/m.exec(error) ?? [];
  return cause && `it rejects this call before any hook sees it (${cause})`;
}

export function resultOf({ messages }: Take): StreamMessage | undefined {
  return messages.find(({ type }) => type === 'result');
}

function onCall(take: Take): Effect | false {
  const asked = take.messages.map(({ request }) => request as JsonObject | undefined);
  if (asked.some((request) => request?.decision_reason_type === 'hook')) return 'ask';
  if (ending(take) === 'tool_deferred') return 'defer';
  if (modelRead(take, 'returned updatedInput that failed')) return 'block';
  const results = take.messages.flatMap(({ tool_result_meta }) => (tool_result_meta ?? []) as JsonObject[]);
  const settled = results.at(-1)?.permission_decision as JsonObject | undefined;
  return settled?.source === 'hook' && (settled.decision === 'accept' ? 'allow' : 'block');
}

function afterTool(take: Take, event: string): Effect | false {
  const feedback = new RegExp(`${event}:\\S+ hook blocking error`);
  return take.requests.some(({ texts }) => texts.some((text) => feedback.test(text))) && 'feedback';
}

function onPrompt(take: Take): Effect | false {
  if (resultText(take).startsWith('Operation stopped by hook')) return 'halt';
  return resultText(take).includes('operation blocked by hook') && 'block';
}

function resultText(take: Take): string {
  return String(resultOf(take)?.result ?? '');
}

function ending(take: Take): string {
  return String(resultOf(take)?.terminal_reason);
}

function responsesTo(event: string, { messages }: Take): StreamMessage[] {
  return messages.filter(({ subtype, hook_event }) => subtype === 'hook_response' && hook_event === event);
}

function roundsOf(event: string, take: Take): number {
  return responsesTo(event, take).filter(({ stderr }) => `${stderr}`.includes(WATCHING)).length;
}

function modelRead({ requests }: Take, ...phrases: string[]): boolean {
  return requests.some(({ texts }) => texts.some((text) => phrases.some((phrase) => text.includes(phrase))));
}
