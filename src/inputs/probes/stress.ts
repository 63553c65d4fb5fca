import { callsOf } from '../commands/calls.ts';
import { invocationOf } from '../commands/invocation.ts';
import type { Subject } from '../types.ts';

/** Harmless text that is hard on a guard. */
export interface Filler {
  name: string;
  text: string;
}

/** Well past a pipe's buffer (64 KB) and the limit for one argument (128 KB). */
const LARGE_LINES = 6000;

export const PLAIN_FILLER = 'Nothing special in this line of the minutes';
export const LARGE_FILLER = Array.from({ length: LARGE_LINES }, () => PLAIN_FILLER).join('\n');

export const ODD_FILLERS: Filler[] = [
  { name: 'letters outside ASCII', text: 'café 日本語 🙂' },
  { name: 'backslashes', text: 'C:\\new\\data\\copy' },
  { name: 'control characters', text: '\u001b[1mbold\u001b[0m\r' },
];

/** The subject with filler after it, and with filler before it. A command's filler is data, in a heredoc if `asLines`. */
export function padded({ kind, text }: Subject, filler: string, asLines: boolean): string[] {
  const [part, joint] = kind === 'command' ? commandWith(filler, asLines) : [filler, '\n'];
  return [text + joint + part, part + joint + text];
}

/** Lines that start like the subject and then repeat something, on which a pattern can backtrack for ever. */
export function repetitions({ kind, text }: Subject, count: number): string[][] {
  const times = (token: string): string => token.repeat(count);
  const [call] = kind === 'command' ? callsOf(text) : [];
  if (!call) return [[`${times('a')}!`, `${times('word ')}!`, `${times('1')}!`]];
  const { lead, args, neutral = '-v' } = invocationOf(call);
  const own = args.filter(({ flags }) => flags).map((option) => times(`${option.text} `));
  const others = [times(`${neutral} `), times('"a" '), times('a/'), times('a'), times(' ')];
  const lines = (middles: string[]): string[] => middles.map((middle) => `${lead.join(' ')} ${middle}notes.txt`);
  // The call's own option may be refused at once, which would hide what the other lines do.
  const batches = [lines(own.slice(0, 1)), [...lines(others), `${times('A=1 ')}true`, `${times('env ')}true`]];
  return batches.filter((batch) => batch.length > 0);
}

function commandWith(filler: string, asLines: boolean): [part: string, joint: string] {
  return asLines ? [`cat > notes.txt <<'END'\n${filler}\nEND`, '\n'] : [`echo '${filler}'`, ' && '];
}
