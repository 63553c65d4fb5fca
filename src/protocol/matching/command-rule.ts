import { type SeenCommand, seenCommands } from './seen-commands.ts';
import { wildcardsMatch } from './wildcards.ts';
import { wrappedCommand } from './wrappers.ts';

const PROGRAM_ONLY = /^([\w./:@+-]+ ?|\S+:)\*$/;
const RUNS_CODE = /^(eval|source|\.|trap|alias|su|find|awk|node|python\d?|perl|ruby|(ba|z|da|k)?sh)$/;
const MOST_WRAPPERS = 32;

/** Whether the pattern of a rule such as `Bash(git *)` takes a line of shell. Where the client is unsure, it does. */
export function commandMatches(pattern: string, source: string): boolean {
  const wanted = squeezed(pattern);
  const commands = seenCommands(source);
  if (!commands) return true;
  if (commands.some(({ open }) => open) && !(PROGRAM_ONLY.test(wanted) && namesAreSure(commands, source))) return true;
  return commands.flatMap(spellings).some((text) => textMatches(wanted, squeezed(text)));
}

/** With an argument that it cannot know, the client trusts the programs' names only in a lone, plain command. */
function namesAreSure(commands: SeenCommand[], source: string): boolean {
  const unquoted = source.replace(/"[^"$]*"|"[^"$]*\$\([^"]*"/g, '').replace(/( #.*|&)?\s*$/, '');
  const isPlain = ({ text, words }: SeenCommand): boolean =>
    text.split(' ')[0] === words[0] && !RUNS_CODE.test(words[0] ?? '') && !wrappedCommand(words);
  return !/[;&|<>!'\n]|(?<!\$)\(|"[^"\s]*\$\w+[^\w"]/.test(unquoted) && commands.every(isPlain);
}

function spellings({ text, words }: SeenCommand): string[] {
  const found = [text];
  let inner: string[] | undefined = words;
  for (; inner?.length && found.length < MOST_WRAPPERS; inner = wrappedCommand(inner)) found.push(inner.join(' '));
  return found;
}

function textMatches(pattern: string, text: string): boolean {
  const [, prefix] = /^(.+):\*$/s.exec(pattern) ?? [];
  return prefix === undefined ? wildcardsMatch(pattern, text) : `${text} `.startsWith(`${prefix} `);
}

function squeezed(text: string): string {
  return text.replace(/[ \t]+/g, ' ').trim();
}
