import { simpleCommands } from './simple-commands.ts';

const WRAPPERS = new Set(['env', 'sudo', 'time', 'timeout', 'nohup', 'command', 'xargs', 'nice', 'stdbuf']);

/** Whether the pattern of a rule such as `Bash(git *)` takes a command. Where the client is unsure, it does. */
export function commandMatches(pattern: string, command: string): boolean {
  const parsed = simpleCommands(command);
  if (!parsed) return true;
  const wildcards = pattern.replace(/:\*$/, ' *');
  if (parsed.substitutes && !/^[^\s*]+ ?\*$/.test(wildcards)) return true;
  return parsed.commands.flatMap(unwrapped).some((words) => wildcardsMatch(wildcards, words.join(' ')));
}

function unwrapped(words: string[]): string[][] {
  return WRAPPERS.has(words[0] ?? '') ? words.slice(0, 32).map((_, index) => words.slice(index)) : [words];
}

function wildcardsMatch(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (rest.length === 0 && last === '' && `${text} ` === first) return true;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
