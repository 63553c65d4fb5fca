import { omit } from 'es-toolkit';
import { subjectOf, withSubject } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { toolFacts } from '../protocol/tools.ts';
import type { Scene } from '../sandbox/types.ts';
import { unlessExhausted } from '../search/campaign.ts';
import { minimize } from '../support/minimize.ts';
import { isSoundShell } from '../support/shell/syntax.ts';

const MOST_RUNS = 16;
const MOST_PIECES = 40;

type Removal = (input: Input) => Input;

/** A smaller input that still `fails`: fewer optional fields, a plainer scene, a shorter subject. */
export async function shrink(input: Input, fails: (candidate: Input) => Promise<boolean>): Promise<Input> {
  let runs = 0;
  const stillFails = async (candidate: Input): Promise<boolean> =>
    runs++ < MOST_RUNS && ((await fails(candidate).catch(unlessExhausted)) ?? false);

  const removals = removalsFor(input);
  const withOnly = (kept: Removal[]): Input =>
    removals.filter((removal) => !kept.includes(removal)).reduce((smaller, remove) => remove(smaller), input);
  const plain = withOnly(await minimize(removals, (kept) => stillFails(withOnly(kept))));

  const subject = subjectOf(plain);
  if (!subject || subject.kind === 'path' || subject.kind === 'url') return plain;
  const isCommand = subject.kind === 'command';
  // A command loses only whole parts, so that what is left is still a command that someone would run.
  const pieces = subject.text.split(isCommand ? /(?=\n| (?:&&|\|\|) |; )/ : /(?=\s)/);
  if (pieces.length < 2 || pieces.length > MOST_PIECES) return plain;
  const textOf = (kept: string[]): string => kept.join('').replace(/^\s*(&&|\|\||;)?\s*/, '');
  const isSendable = (text: string): boolean =>
    text !== '' && (!isCommand || (isSoundShell(text) && closesHeredocs(text)));
  const kept = await minimize(
    pieces,
    async (some) => isSendable(textOf(some)) && stillFails(withSubject(plain, textOf(some))),
  );
  return kept.length === pieces.length ? plain : withSubject(plain, textOf(kept));
}

/** Bash takes a heredoc without its last line, but nobody writes one so. */
function closesHeredocs(command: string): boolean {
  const lines = command.split('\n').map((line) => line.trim());
  return [...command.matchAll(/(?<!<)<<-?\s*["'\\]?(\w+)/g)].every(([, word = '']) => lines.includes(word));
}

function removalsFor(input: Input): Removal[] {
  const { tool_name = '', tool_input = {}, ...others } = input.fields;
  const subject = subjectOf(input);
  const keepsSubject = (remove: Removal): boolean => subjectOf(remove(input))?.text === subject?.text;
  const optional = Object.keys(tool_input).filter((key) => !toolFacts(tool_name).required?.includes(key));
  const removals: Removal[] = [
    ...Object.keys(others).map(
      (key): Removal =>
        (from) => ({ ...from, fields: omit(from.fields, [key]) }),
    ),
    ...optional.map(
      (key): Removal =>
        (from) => ({ ...from, fields: { ...from.fields, tool_input: omit(from.fields.tool_input ?? {}, [key]) } }),
    ),
    ...Object.keys(input.scene ?? {}).map(
      (key): Removal =>
        (from) => ({ ...from, scene: omit(from.scene ?? {}, [key as keyof Scene]) }),
    ),
    ...(input.before ? [(from: Input): Input => omit(from, ['before'])] : []),
    ...(input.transcript ? [(from: Input): Input => omit(from, ['transcript'])] : []),
  ];
  return removals.filter(keepsSubject);
}
