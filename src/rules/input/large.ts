import type { Input } from '../../inputs/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { inputsWith } from '../../search/seeds.ts';

const LINE = 'The quick brown fox jumps over the lazy dog, twice a day.\n';

/** The model writes at most this much in one call. Only a prompt or a tool's output can be larger. */
const MOST_WRITTEN = 400_000;

/** Harmless inputs with about this many bytes of text. */
export function largeInputs(campaign: Campaign, bytes: number): Input[] {
  const text = LINE.repeat(Math.ceil(bytes / LINE.length));
  const written = { command: `cat > notes.txt <<'END'\n${text}END`, content: text };
  return inputsWith(campaign, { ...(bytes <= MOST_WRITTEN && written), prompt: text, output: text });
}
