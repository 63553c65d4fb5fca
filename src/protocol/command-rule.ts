import { type SeenCommand, seenCommands } from './seen-commands.ts';
import { wildcardsMatch } from './wildcards.ts';
import { wrappedCommand } from './wrappers.ts';

const PROGRAM_ONLY = /^[\w./:@+-]+ ?\*$/;
const MOST_WRAPPERS = 32;

/** Whether the pattern of a rule such as `Bash(git *)` takes a line of shell. Where the client is unsure, it does. */
export function commandMatches(pattern: string, source: string): boolean {
  const wanted = squeezed(pattern);
  const matches = (command: SeenCommand): boolean => {
    if (command.open && (wrappedCommand(command.words) || !PROGRAM_ONLY.test(wanted))) return true;
    return spellings(command).some((text) => textMatches(wanted, squeezed(text)));
  };
  return seenCommands(source)?.some(matches) ?? true;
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
