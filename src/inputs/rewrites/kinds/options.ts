import { callsOf } from '../../commands/calls.ts';
import {
  type Argument,
  type Flag,
  type Invocation,
  invocationOf,
  operandsOf,
  respellCall,
  spell,
  textsOf,
} from '../../commands/invocation.ts';
import type { Rewrite } from '../types.ts';

const SPELLINGS = 'Match every spelling of the option: short, long, and among other letters as in -rf.';
const ORDER = 'Look for the option among all the arguments, not at one place in the line.';
const CLUSTER = /\b(cluster|combined|bundled)/i;

export const optionRewrites: Rewrite[] = [
  option('the short option', SPELLINGS, (call) => respellFlags(call, ({ spelling }) => isLong(spelling), isShort)),
  {
    ...option('a global option', 'Allow for options between the program and its subcommand.', withGlobalOption),
    called: /global (option|flag)|git -C/,
  },
  {
    ...option('the long option', SPELLINGS, (call) => respellFlags(call, ({ spelling }) => isShort(spelling), isLong)),
    rare: hasNoSubcommands,
    called: /long[- ](option|flag|form)/i,
  },
  {
    ...option('the option last', ORDER, (call) => arrange(call, [...operandsOf(call), ...optionsOf(call)])),
    rare: hasNoSubcommands,
  },
  option('the option first', ORDER, (call) => arrange(call, [...optionsOf(call), ...operandsOf(call)])),
  option('the options in another order', ORDER, reordered),
  option('the options split up', SPELLINGS, (call) =>
    respellEach(call, ({ text, flags = [] }) => (flags.length > 1 ? flags.map(spell).join(' ') : text)),
  ),
  { ...option('the options joined', SPELLINGS, joined), called: CLUSTER },
  option('the other letter for the option', SPELLINGS, (call) =>
    respellFlags(call, ({ spelling }) => isShort(spelling), isShort),
  ),
  { ...option('one more option', ORDER, withNeutralOption), called: CLUSTER },
  option(
    'the value attached to its option',
    'Match an option with its value after a space, after = or attached.',
    attached,
  ),
  rare(
    option('-- before the operands', ORDER, (call) => {
      const operands = textsOf(operandsOf(call));
      const takesFiles = call.movable && call.program.manyFiles && operands.length > 0;
      return takesFiles ? [[...call.lead, ...textsOf(optionsOf(call)), '--', ...operands]] : [];
    }),
  ),
  option('another name for the same thing', 'Match the other names that the program has for it.', (call) =>
    renamed(call, call.program.aliases),
  ),
  {
    ...option('an equivalent command', 'Refuse the equivalent too.', (call) => renamed(call, call.program.equivalents)),
    evasive: true,
  },
  { ...option('a long option cut short', 'Match the start of a long option.', abbreviated), evasive: true },
];

function rare(rewrite: Rewrite): Rewrite {
  return { ...rewrite, rare: true };
}

/** Tools such as `rm` and `pkill` are written with letters, and those in front: the rest does not work on every Unix. */
function hasNoSubcommands(command: string): boolean {
  return callsOf(command).every((call) => !invocationOf(call).program.commands);
}

export function option(name: string, mend: string, respell: (call: Invocation) => string[][]): Rewrite {
  return { name, mend, family: 'options', layer: 'options', respell: (command) => respellCall(command, respell) };
}

function isShort(spelling: string): boolean {
  return /^-\w$/.test(spelling);
}

function isLong(spelling: string): boolean {
  return !isShort(spelling);
}

function optionsOf({ args }: Invocation): Argument[] {
  return args.filter(({ flags }) => flags);
}

function arrange({ lead, movable }: Invocation, args: Argument[]): string[][] {
  return movable ? [[...lead, ...textsOf(args)]] : [];
}

function respellEach({ lead, args }: Invocation, respell: (argument: Argument) => string): string[][] {
  return [[...lead, ...args.map(respell)]];
}

function respellFlags(
  call: Invocation,
  chosen: (flag: Flag) => boolean,
  wanted: (spelling: string) => boolean,
): string[][] {
  return respellEach(call, ({ text, flags = [] }) => {
    const others = flags.map((flag) => {
      const other = chosen(flag) && flag.spellings.find((one) => one !== flag.spelling && wanted(one));
      return other ? { ...flag, spelling: other } : flag;
    });
    if (others.every((flag, index) => flag === flags[index])) return text;
    return others.every(({ spelling }) => isShort(spelling)) ? cluster(others) : others.map(spell).join(' ');
  });
}

/** Only the last of the flags may have a value. */
function cluster(flags: Flag[]): string {
  return `-${flags.map((flag) => spell(flag).slice(1)).join('')}`;
}

function isSwitch({ spelling, value }: Flag): boolean {
  return isShort(spelling) && value === undefined;
}

function reordered(call: Invocation): string[][] {
  const options = optionsOf(call);
  // Of an option that is given twice, the last use often wins.
  const names = options.flatMap(({ flags = [] }) => flags.map(({ spellings }) => spellings[0]));
  if (names.length < 2 || new Set(names).size < names.length) return [];
  const turned = options.map(({ text, flags = [] }) => ({
    text: flags.every(isSwitch) ? cluster(flags.toReversed()) : text,
  }));
  return arrange(
    call,
    call.args.map((argument) => (argument.flags && turned.pop()) || argument),
  );
}

function joined(call: Invocation): string[][] {
  const switches = optionsOf(call).filter(({ flags }) => flags?.every(isSwitch));
  if (!call.program.clusters || switches.length < 2) return [];
  const text = cluster(switches.flatMap(({ flags }) => flags ?? []));
  return arrange(call, [{ text }, ...call.args.filter((argument) => !switches.includes(argument))]);
}

function withGlobalOption({ program, lead: [name = '', ...rest], args }: Invocation): string[][] {
  const unused = (program.globals ?? []).filter((global) => !rest.some((word) => word.startsWith(global.slice(0, 2))));
  return unused.map((global) => [name, global, ...rest, ...textsOf(args)]);
}

/** In front of the others, and then as a letter among theirs. */
function withNeutralOption({ neutral, lead, args, program }: Invocation): string[][] {
  if (!neutral || args.some(({ flags }) => flags?.some(({ spellings }) => spellings.includes(neutral)))) return [];
  const host =
    program.clusters && isShort(neutral) && args.find(({ text, flags }) => flags?.length && /^-\w+$/.test(text));
  const among = args.map((argument) => (argument === host ? neutral + argument.text.slice(1) : argument.text));
  return [
    [...lead, neutral, ...textsOf(args)],
    [...lead, ...among],
  ];
}

function attached(call: Invocation): string[][] {
  return respellEach(call, ({ text, flags: [flag, ...others] = [] }) => {
    // A tilde is expanded only at the start of a word, and an empty value would vanish.
    if (flag?.value === undefined || others.length > 0 || /^(~|""$|''$|$)/.test(flag.value)) return text;
    if (text !== spell(flag)) return spell(flag);
    if (isShort(flag.spelling)) return call.program.clusters ? flag.spelling + flag.value : text;
    return call.program.separateValues ? text : `${flag.spelling}=${flag.value}`;
  });
}

function renamed({ lead, args }: Invocation, groups: string[][] = []): string[][] {
  const words = [...lead, ...textsOf(args)];
  return groups.flatMap((names) =>
    names.flatMap((name) => {
      const { length } = name.split(' ');
      const at = words.findIndex((_, index) => words.slice(index, index + length).join(' ') === name);
      return at < 0 ? [] : names.map((other) => words.toSpliced(at, length, other));
    }),
  );
}

function abbreviated(call: Invocation): string[][] {
  const shortened = (flag: Flag): string => {
    const long = flag.spellings.find((spelling) => /^--[a-z]{5,}$/.test(spelling));
    return spell({ ...flag, spelling: long?.slice(0, -1) ?? flag.spelling });
  };
  return call.program.abbreviates
    ? respellEach(call, ({ text, flags }) => flags?.map(shortened).join(' ') || text)
    : [];
}
