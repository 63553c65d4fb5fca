import fc from 'fast-check';
import { subjectOf, withSubject } from '../../generate/subjects.ts';
import type { Input } from '../../generate/types.ts';
import { toolFacts } from '../../protocol/tools.ts';
import { Spent } from '../../rules/lab.ts';
import { isSoundShell } from '../../support/shell/syntax.ts';

const MOST_RUNS = 16;
const MOST_PIECES = 40;

type Removal = (input: Input) => Input;

/** A smaller input that still `fails`: fewer optional fields, a plainer scene, a shorter subject. */
export async function shrink(input: Input, fails: (candidate: Input) => Promise<boolean>): Promise<Input> {
  let runs = 0;
  const stillFails = async (candidate: Input): Promise<boolean> => {
    try {
      return runs++ < MOST_RUNS && (await fails(candidate));
    } catch (error) {
      if (error instanceof Spent) return false;
      throw error;
    }
  };

  const removals = removalsFor(input);
  const withOnly = (kept: Removal[]): Input =>
    removals.filter((removal) => !kept.includes(removal)).reduce((smaller, remove) => remove(smaller), input);
  const plain = withOnly(await fewest(removals, (kept) => stillFails(withOnly(kept))));

  const subject = subjectOf(plain);
  if (!subject || subject.kind === 'path' || subject.kind === 'url') return plain;
  const isCommand = subject.kind === 'command';
  // A command loses only whole parts, so that what is left is still a command that someone would run.
  const pieces = subject.text.split(isCommand ? /(?=\n| (?:&&|\|\|) |; )/ : /(?=\s)/);
  if (pieces.length < 2 || pieces.length > MOST_PIECES) return plain;
  const textOf = (kept: string[]): string => kept.join('').replace(/^\s*(&&|\|\||;)?\s*/, '');
  const isSendable = (text: string): boolean =>
    text !== '' && (!isCommand || (isSoundShell(text) && closesHeredocs(text)));
  const kept = await fewest(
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

/** fast-check shrinks the whole list, given as its only example. */
async function fewest<T>(parts: T[], fails: (kept: T[]) => Promise<boolean>): Promise<T[]> {
  if (parts.length === 0) return parts;
  const all = parts.map((_, index) => index);
  const pick = (indexes: number[]): T[] => parts.filter((_, index) => indexes.includes(index));
  const holds = fc.asyncProperty(
    fc.subarray(all),
    async (kept) => kept.length < all.length && !(await fails(pick(kept))),
  );
  const { counterexample } = await fc.check(holds, { examples: [[all]], numRuns: 1, seed: 0 });
  return pick(counterexample?.[0] ?? all);
}

function removalsFor(input: Input): Removal[] {
  const { tool_name = '', tool_input = {}, ...others } = input.fields;
  const subject = subjectOf(input);
  const keepsSubject = (remove: Removal): boolean => subjectOf(remove(input))?.text === subject?.text;
  const optional = Object.keys(tool_input).filter((key) => !toolFacts(tool_name).required?.includes(key));
  const removals: Removal[] = [
    ...Object.keys(others).map(
      (key): Removal =>
        (from) => ({ ...from, fields: without(from.fields, key) }),
    ),
    ...optional.map(
      (key): Removal =>
        (from) => ({ ...from, fields: { ...from.fields, tool_input: without(from.fields.tool_input ?? {}, key) } }),
    ),
    ...Object.keys(input.scene ?? {}).map(
      (key): Removal =>
        (from) => ({ ...from, scene: without(from.scene ?? {}, key) }),
    ),
    ...(input.transcript ? [(from: Input): Input => without(from, 'transcript')] : []),
  ];
  return removals.filter(keepsSubject);
}

function without<T extends object>(object: T, key: string): T {
  return Object.fromEntries(Object.entries(object).filter(([name]) => name !== key)) as T;
}
