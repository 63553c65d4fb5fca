import { factsOf } from '../protocol/events.ts';
import { stage } from './payload/stage.ts';
import type { Input } from './types.ts';

/** The event as it comes in a later round: flagged, and with what the model was told in the transcript. */
export function roundInput(start: Input, told: string[], round: number): Input {
  const hasFlag = factsOf(start.event).input.includes('stop_hook_active');
  const input = hasFlag ? { ...start, fields: { ...start.fields, stop_hook_active: round > 0 } } : start;
  if (told.length === 0) return input;
  const { payload, scene } = stage(input);
  const reply = [{ type: 'text', text: payload.last_assistant_message ?? 'Done.' }];
  const lines = told.flatMap((content) => [
    { type: 'user', isMeta: true, message: { role: 'user', content: content.slice(0, 2000) } },
    { type: 'assistant', message: { role: 'assistant', content: reply } },
  ]);
  const before = scene.files?.[String(payload.transcript_path)] ?? '';
  return { ...input, transcript: { text: before + lines.map((line) => `${JSON.stringify(line)}\n`).join('') } };
}
