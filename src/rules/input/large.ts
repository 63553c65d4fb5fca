import { subjectsOf } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { inputsWith } from '../../search/seeds.ts';

const LINE = 'The quick brown fox jumps over the lazy dog, twice a day.\n';

/** An argument or a variable holds 128 KiB. */
export const PAST_ONE_ARGUMENT = 140_000;

/** The model writes at most this much in one call. Only a prompt or a tool's output can be larger. */
const MOST_WRITTEN = 400_000;

/** The text of these is a line of the client's own. */
const SHORT_TEXTS = ['Notification', 'StopFailure'];

/** A file, a prompt and a tool's output may well be large. The model seldom writes a command or a message of that size. */
export function isSeldomLarge({ event, fields }: Input): boolean {
  const kinds = subjectsOf({ event, fields }).flatMap(({ kind, text }) =>
    text.length >= PAST_ONE_ARGUMENT ? kind : [],
  );
  const usual = ['content', fields.tool_name ? 'output' : 'prompt'];
  return kinds.length > 0 && !kinds.some((kind) => usual.includes(kind));
}

/** Harmless inputs with about this many bytes of text. */
export function largeInputs(campaign: Campaign, bytes: number): Input[] {
  if (SHORT_TEXTS.includes(campaign.event)) return [];
  const text = LINE.repeat(Math.ceil(bytes / LINE.length));
  const written = { command: `cat > notes.txt <<'END'\n${text}END`, content: text };
  const inputs = inputsWith(campaign, { ...(bytes <= MOST_WRITTEN && written), prompt: text, output: text });
  // The response to an edit holds the whole file.
  const isAfterEdit = campaign.event === 'PostToolUse' && campaign.tools.includes('Edit') && bytes > MOST_WRITTEN;
  const edit = { event: campaign.event, fields: { tool_name: 'Edit', tool_response: { originalFile: text } } };
  return isAfterEdit ? [...inputs, edit] : inputs;
}
