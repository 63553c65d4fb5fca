import { applyEdits } from '../../support/text/spans.ts';
import { type Call, callsOf } from './calls.ts';
import { knownPrograms, type Program, type Subcommand } from './programs.ts';

/** One use of an option. */
export interface Flag {
  spelling: string;
  /** Every spelling of the option. */
  spellings: string[];
  value?: string;
}

/** An operand, or an option with its value. Text is as typed, quotes and all. */
export interface Argument {
  text: string;
  /** Several for `-rf`, none for an option that we do not know. An operand lacks the field. */
  flags?: Flag[];
}

/** A call, read as its program reads it. */
export interface Invocation {
  name: string;
  program: Program;
  /** The words that name the subcommand. */
  subcommand: string;
  /** The words up to the subcommand's end. */
  lead: string[];
  args: Argument[];
  neutral?: string;
  /** Options may be moved, since we know which words are their values and the program does not mind. */
  movable: boolean;
}

export function invocationOf({ program: name, words }: Call): Invocation {
  const program = knownPrograms().get(name) ?? {};
  const texts = words.map(({ text }) => text);
  const start = subcommandStart(texts, program);
  const [subcommand, known] = subcommandAt(texts.slice(start), program);
  const end = subcommand ? start + subcommand.split(' ').length : 1;
  const options = [...(known?.options ?? []), ...(program.options ?? [])];
  const args = readArguments(texts.slice(end), options, program);
  const movable = Boolean(program.permutes && known) && args.every(({ flags }) => flags?.length !== 0);
  return { name, program, subcommand, lead: texts.slice(0, end), args, neutral: known?.neutral, movable };
}

/** The command with its call's words replaced, in each of the ways that `respell` gives. */
export function respellCall(command: string, respell: (invocation: Invocation) => string[][]): string[] {
  return callsOf(command).flatMap((call) => {
    const [{ pos }, { end }] = [call.words[0], call.words.at(-1) ?? call.words[0]];
    if (call.node.redirects.some((redirect) => redirect.pos > pos && redirect.pos < end)) return [];
    const before = call.words.map(({ text }) => text).join(' ');
    const spellings = new Set(respell(invocationOf(call)).map((words) => words.join(' ')));
    return [...spellings]
      .filter((text) => text !== before)
      .map((text) => applyEdits(command, [{ start: pos, end, text }]));
  });
}

export function textsOf(args: Argument[]): string[] {
  return args.map(({ text }) => text);
}

export function operandsOf({ args }: Invocation): Argument[] {
  return args.filter(({ flags }) => !flags);
}

export function flagsOf({ args }: Invocation): Flag[] {
  return args.flatMap(({ flags }) => flags ?? []);
}

export function spell({ spelling, value }: Flag): string {
  return value === undefined ? spelling : `${spelling} ${value}`;
}

function subcommandStart(texts: string[], program: Program): number {
  const options = [...(program.leading ?? []), ...(program.options ?? [])];
  let index = 1;
  while (texts[index]?.startsWith('-')) index += readOption(texts.slice(index), options, program).length;
  return index;
}

function subcommandAt(texts: string[], program: Program): [string, Subcommand | undefined] {
  if (!program.commands) return ['', program];
  const names = [texts.slice(0, 2).join(' '), texts[0] ?? ''];
  const name = names.find((candidate) => Object.hasOwn(program.commands ?? {}, candidate));
  return name ? [name, program.commands[name]] : [texts[0] ?? '', undefined];
}

function readArguments(texts: string[], options: string[], program: Program): Argument[] {
  const args: Argument[] = [];
  for (let index = 0; index < texts.length; ) {
    const text = texts[index] ?? '';
    if (text === '--') return [...args, { text, flags: [] }, ...texts.slice(index + 1).map((rest) => ({ text: rest }))];
    const { flags, length } = /^-./.test(text)
      ? readOption(texts.slice(index, index + 2), options, program)
      : { flags: undefined, length: 1 };
    args.push({ text: texts.slice(index, index + length).join(' '), flags });
    index += length;
  }
  return args;
}

/** The option that starts `texts`, and how many words it takes up. */
function readOption(
  [text = '', next]: string[],
  options: string[],
  program: Program,
): { flags: Flag[]; length: number } {
  const [, name = text, attached] = /^(-[\w-]{2,})=(.*)$/s.exec(text) ?? [];
  const letters = program.clusters && /^-[a-zA-Z]{2,}$/.test(text) ? [...text.slice(1)] : undefined;
  const spellings = letters?.map((letter) => `-${letter}`) ?? [name];
  const found = spellings.map((spelling) =>
    options.map((option) => option.split(' ')).find((all) => all.includes(spelling)),
  );
  const takesValue = found.map((option) => option?.at(-1) === '=');
  const value = attached ?? (takesValue.at(-1) ? next : undefined);
  const understood = !found.includes(undefined) && !takesValue.slice(0, -1).includes(true);
  if (!understood || takesValue.at(-1) !== (value !== undefined)) return { flags: [], length: 1 };
  const flags = spellings.map((spelling, index) => ({
    spelling,
    spellings: found[index]?.filter((word) => word !== '=') ?? [],
    value: takesValue[index] ? value : undefined,
  }));
  return { flags, length: attached === undefined && value !== undefined ? 2 : 1 };
}
