import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../protocol/types.ts';
import type { Turn } from './types.ts';

type Content = string | { text?: string; content?: Content }[];

export interface MessagesRequest {
  model: string;
  stream?: boolean;
  tools?: unknown[];
  messages: { role: string; content: Content }[];
}

/** The text that the client has added to the conversation since the model last spoke. */
export function newTexts({ messages }: MessagesRequest): string[] {
  const spoke = messages.findLastIndex(({ role }) => role === 'assistant');
  return messages.slice(spoke + 1).flatMap(({ content }) => textsIn(content));
}

/** One turn as the Messages API would send it. */
export function modelResponse({ model, stream }: MessagesRequest, turn: Turn): { type: string; body: string } {
  const id = randomUUID().replaceAll('-', '');
  const isText = typeof turn === 'string';
  const block = isText ? { type: 'text', text: turn } : { type: 'tool_use', id: `toolu_${id}`, ...turn };
  const stop = { stop_reason: isText ? 'end_turn' : 'tool_use', stop_sequence: null };
  const usage = { input_tokens: 10, output_tokens: 5 };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, usage };
  if (!stream) return { type: 'application/json', body: JSON.stringify({ ...message, ...stop, content: [block] }) };

  const empty = isText ? { text: '' } : { input: {} };
  const delta = isText
    ? { type: 'text_delta', text: turn }
    : { type: 'input_json_delta', partial_json: JSON.stringify(turn.input) };
  const events: JsonObject[] = [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    { type: 'content_block_start', index: 0, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: stop, usage },
    { type: 'message_stop' },
  ];
  const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
  return { type: 'text/event-stream', body };
}

function textsIn(content: Content = []): string[] {
  return typeof content === 'string' ? [content] : content.flatMap((block) => block.text ?? textsIn(block.content));
}
