import { basename } from 'node:path';
import { parse } from 'unbash';
import { knownPrograms, type Program } from '../inputs/commands/programs.ts';
import { staticValue, wordsOf } from '../support/shell/words.ts';
import { UserError } from '../support/user-error.ts';

/** `git push` also takes these options as a sign before the branch. */
const REFSPECS: Record<string, string> = { '--force': '+*', '--delete': ':*' };

/** The rows of the guard's table that refuse a command, under each name and spelling that we know for its parts. */
export function rowsFor(command: string): string[] {
  const [path = '', ...args] = wordsIn(command);
  const words = [basename(path), ...args];
  const { aliases = [], equivalents = [] } = knownPrograms().get(basename(path)) ?? {};
  const renamed = [...aliases, ...equivalents].flatMap((names) => withOtherNames(words, names));
  return [...new Set([words, ...renamed].map(rowOf))];
}

function wordsIn(command: string): string[] {
  const { commands, errors = [] } = parse(command);
  const only = commands.length === 1 && errors.length === 0 ? commands[0]?.command : undefined;
  const isSimple = only?.type === 'Command' && only.prefix.length + only.redirects.length === 0;
  const words = isSimple
    ? wordsOf(only).map((word) => staticValue(word, { variables: { HOME: '~' } }) ?? word.text)
    : [];
  if (words.length === 0 || words.some((word) => /^$|['|`\n]|\$[\w({]/.test(word))) {
    throw new UserError(`--refuse takes one program with plain words, such as 'git push --force', not: ${command}`);
  }
  return words;
}

function withOtherNames(words: string[], names: string[]): string[][] {
  return names.flatMap((name) => {
    const { length } = name.split(' ');
    const at = words.findIndex((_, index) => words.slice(index, index + length).join(' ') === name);
    return at === -1 ? [] : names.map((other) => words.toSpliced(at, length, ...other.split(' ')));
  });
}

function rowOf([name = '', ...args]: string[]): string {
  const program = knownPrograms().get(name) ?? {};
  const subcommand = [args.slice(0, 2).join(' '), args[0] ?? ''].find((each) => program.commands?.[each]) ?? '';
  const options = [...(program.commands?.[subcommand]?.options ?? []), ...(program.options ?? [])];
  const isPush = name === 'git' && subcommand === 'push';

  const spellingsOf = (word: string, index: number): string[] => {
    const known = options.map((option) => option.split(' ')).find((all) => all.includes(word));
    if (known)
      return [...known.filter((one) => one !== '='), ...(isPush ? known.flatMap((one) => REFSPECS[one] ?? []) : [])];
    if (isPush && index > 1 && /^\w/.test(word) && word === args.at(-1)) return [word, `+${word}`, `*:${word}`];
    // The guard takes a bare first word for a subcommand, which must come first.
    return index === 0 && program.manyFiles && /^\w/.test(word) ? [`./${word}`] : [word];
  };
  // A statement may also come through a pipe, without its option.
  const words = args.flatMap((word) => splitOption(word, program)).map(spellingsOf);
  const needed = words.filter((spellings) => !program.sql || !spellings.includes(program.sql));
  return [name, ...needed.map((spellings) => spellings.join('|'))]
    .map((word) => (/\s/.test(word) ? `'${word}'` : word))
    .join(' ');
}

/** `-rf` is two options, and `--name=value` an option and a word. */
function splitOption(word: string, { clusters }: Program): string[] {
  if (clusters && /^-[A-Za-z]{2,}$/.test(word)) return [...word.slice(1)].map((letter) => `-${letter}`);
  return /^(--[\w-]+)=(.+)$/.exec(word)?.slice(1) ?? [word];
}
