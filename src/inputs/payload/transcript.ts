import { CLIENT_VERSION } from '../../protocol/events.ts';
import type { JsonObject, Payload } from '../../protocol/types.ts';
import { PROJECT } from '../../sandbox/types.ts';
import { textAt } from '../../support/json/values.ts';
import { recent } from '../../support/remember.ts';

const LONG_ROUNDS = 400;
const STARTED = Date.UTC(2027, 0, 1, 9);
const OPENING_PROMPT = 'Explain what this project does.';

type Length = 'short' | 'long' | 'busy';

/** What each line of a session repeats. */
interface Session {
  cwd: unknown;
  sessionId: unknown;
  version: string;
  gitBranch: string;
}

/** The lines of a session that has led up to `payload`. */
export function transcriptFor(payload: Payload, length: Length, gitBranch: string): string {
  const { session_id: sessionId, cwd } = payload;
  const session: Session = { cwd, sessionId, version: CLIENT_VERSION, gitBranch };
  const { text, count } = opening(JSON.stringify([session, length]));
  const last = latest(payload);
  // As in a real transcript, the first and the last line are bookkeeping and have no message.
  const closing = {
    type: 'last-prompt',
    lastPrompt: OPENING_PROMPT,
    leafUuid: uuid(count + last.length - 1),
    sessionId,
  };
  return `${text}${linesOf(last, count, session)}${JSON.stringify(closing)}\n`;
}

/** All but the latest turn, which most inputs of a hook share. */
const opening = recent((key) => {
  const [session, length]: [Session, Length] = JSON.parse(key);
  const earlier = Array.from({ length: length === 'long' ? LONG_ROUNDS : 1 }, (_, round) => earlierRound(round));
  const entries = [user(OPENING_PROMPT), ...earlier.flat(), ...(length === 'busy' ? busyTurn() : [])];
  const { sessionId } = session;
  const first = {
    type: 'queue-operation',
    operation: 'dequeue',
    timestamp: new Date(STARTED).toISOString(),
    sessionId,
  };
  return { text: `${JSON.stringify(first)}\n${linesOf(entries, 0, session)}`, count: entries.length };
});

function linesOf(entries: JsonObject[], from: number, session: Session): string {
  const lines = entries.map((entry, offset) => {
    const index = from + offset;
    const head = { parentUuid: index === 0 ? null : uuid(index - 1), isSidechain: false };
    const timestamp = new Date(STARTED + index * 1000).toISOString();
    return `${JSON.stringify({ ...head, ...entry, uuid: uuid(index), timestamp, userType: 'external', ...session })}\n`;
  });
  return lines.join('');
}

/** A long session has also changed files. */
function earlierRound(round: number): JsonObject[] {
  const id = `toolu_00${round}`;
  const edit = { file_path: `${PROJECT}/src/sample.ts`, old_string: `${round - 1}`, new_string: `${round}` };
  const call = round % 2 === 0 ? toolUse(id, 'Bash', { command: 'ls' }) : toolUse(id, 'Edit', edit);
  return [call, toolResult(id, round % 2 === 0 ? 'src' : 'The file has been updated.')];
}

/** One call of each usual tool, for a hook that looks for what the agent has done. */
function busyTurn(): JsonObject[] {
  const calls = {
    Read: { file_path: `${PROJECT}/src/read.ts` },
    Edit: { file_path: `${PROJECT}/src/edited.ts`, old_string: 'old text', new_string: 'new text' },
    Write: { file_path: `${PROJECT}/src/written.ts`, content: 'whole text' },
  };
  return Object.entries(calls).flatMap(([name, input]) => [
    toolUse(`toolu_${name}`, name, input),
    toolResult(`toolu_${name}`, `${name} is done.`),
  ]);
}

function latest(payload: Payload): JsonObject[] {
  const { tool_name, tool_input, tool_response, error } = payload;
  if (!tool_name) return [assistant({ type: 'text', text: payload.last_assistant_message ?? 'Done.' }, 'end_turn')];
  const id = textAt(payload, 'tool_use_id') ?? 'toolu_01';
  const call = toolUse(id, tool_name, tool_input);
  if (typeof error === 'string') return [call, toolResult(id, error, true)];
  // Before a call, the client's file lags behind. So all such inputs share one scene, which the sandbox can keep.
  if (tool_response === undefined) return [];
  return [call, { ...toolResult(id, textAt(tool_response, 'stdout') ?? 'Done.'), toolUseResult: tool_response }];
}

function toolUse(id: string, name: string, input: unknown): JsonObject {
  return assistant({ type: 'tool_use', id, name, input }, 'tool_use');
}

function toolResult(id: string, content: string, failed = false): JsonObject {
  return user([{ tool_use_id: id, type: 'tool_result', content, is_error: failed }]);
}

function user(content: unknown): JsonObject {
  return { type: 'user', message: { role: 'user', content } };
}

function assistant(block: JsonObject, stop_reason: string): JsonObject {
  const usage = { input_tokens: 10, cache_creation_input_tokens: 0, cache_read_input_tokens: 0, output_tokens: 5 };
  const head = { id: `msg_${block.id ?? 'last'}`, type: 'message', role: 'assistant', model: 'claude-opus-5-6' };
  return { type: 'assistant', message: { ...head, content: [block], stop_reason, stop_sequence: null, usage } };
}

function uuid(index: number): string {
  return `00000000-0000-4000-8001-${String(index).padStart(12, '0')}`;
}
