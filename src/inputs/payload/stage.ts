import type { JsonObject, Payload } from '../../protocol/types.ts';
import { startFolder } from '../../sandbox/scene.ts';
import { HOME, type Scene } from '../../sandbox/types.ts';
import { overlay, textAt } from '../../support/json/values.ts';
import { absolutePath } from '../paths.ts';
import { withRepeatsUnfolded } from '../repeats.ts';
import type { Input } from '../types.ts';
import { type FileCall, textFor } from './file-tools.ts';
import { placeFile } from './place-file.ts';
import { eventTemplate, fill } from './templates.ts';
import { toolCall } from './tool-call.ts';
import { transcriptFor } from './transcript.ts';

export const SESSION = '00000000-0000-4000-8000-000000000001';
const SESSION_PATH = `${HOME}/.claude/projects/-project/${SESSION}`;
const PROMPT = { prompt_id: '00000000-0000-4000-8000-000000000002' };
const COMMON = {
  start: {},
  prompt: PROMPT,
  turn: {
    ...PROMPT,
    permission_mode: 'default',
    effort: { level: 'medium' },
    model: 'claude-opus-5-6',
    context_window: { context_window_size: 1_000_000 },
  },
};

/** In any other field, `null` means that the field is absent. */
const NULLABLE = ['custom_instructions', 'requested_model'];

/**
 * The whole payload, and the scene with the files that it implies.
 * With the project's `root`, none of the project's own files is replaced.
 */
export function stage(given: Input, root?: string): { payload: Payload; scene: Scene } {
  const input = withRepeatsUnfolded(given);
  const { event, fields, scene = {} } = input;
  const template = eventTemplate(event);
  const cwd = absolutePath(startFolder(scene));
  const call = template.tool ? toolCall(fields.tool_name ?? template.tool, input, cwd) : undefined;
  const whole = {
    session_id: SESSION,
    transcript_path: `${SESSION_PATH}.jsonl`,
    cwd,
    ...COMMON[template.during],
    hook_event_name: event,
    ...call?.fields,
    ...(event === 'SubagentStop' && { agent_transcript_path: `${SESSION_PATH}/subagents/agent-1.jsonl` }),
    ...(fill(template.fields, { ...template.fields, cwd, ...fields }) as JsonObject),
    ...fields,
    ...call?.fields,
  };
  const present = Object.entries(whole).filter(([key, value]) => value !== null || NULLABLE.includes(key));
  const payload = { ...Object.fromEntries(present), hook_event_name: event };
  const withFile = withImpliedFile(scene, payload, call?.file, root);
  return {
    payload: overlay(payload, input.forged ?? {}) as Payload,
    scene: { ...withFile, files: { ...transcripts(input, payload), ...withFile.files } },
  };
}

function withImpliedFile(scene: Scene, payload: Payload, call: FileCall | undefined, root?: string): Scene {
  const event = payload.hook_event_name;
  if (call) {
    const text = event === 'PostToolUse' ? call.after : call.before;
    const missed = event === 'PostToolUseFailure' && payload.tool_name === 'Read';
    return text === undefined || missed ? scene : placeFile(scene, call.path, text, root);
  }
  const path = textAt(payload, 'file_path');
  return path && payload.event !== 'unlink' ? placeFile(scene, path, textFor(path, 1), root) : scene;
}

function transcripts({ transcript, scene }: Input, payload: Payload): Record<string, string> {
  // The client makes the file with the first prompt.
  const unborn =
    eventTemplate(payload.hook_event_name).during === 'start' && (payload.source ?? 'startup') === 'startup';
  const wanted = transcript ?? (unborn ? 'missing' : 'short');
  if (wanted === 'missing') return {};
  const text = typeof wanted === 'object' ? wanted.text : transcriptFor(payload, wanted, scene?.branch ?? 'main');
  const paths = [payload.transcript_path, payload.agent_transcript_path];
  return Object.fromEntries(paths.filter((path) => String(path).startsWith(SESSION_PATH)).map((path) => [path, text]));
}
