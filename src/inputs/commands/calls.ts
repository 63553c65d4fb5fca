import { posix } from 'node:path';
import type { Command, CommandArgument, SyntaxNode } from 'unbash';
import { parsed } from '../../support/shell/syntax.ts';
import { childrenOf } from '../../support/shell/walk.ts';
import { staticValue, wordsOf } from '../../support/shell/words.ts';
import type { Edit } from '../../support/text/spans.ts';
import { applyEdits } from '../../support/text/spans.ts';

/** One program that a command line starts. */
export interface Call {
  node: Command;
  /** The program's name, without its folder. */
  program: string;
  /** The program and its arguments, without wrappers such as `sudo`. */
  words: [CommandArgument, ...CommandArgument[]];
  wrappers: string[];
}

const WRAPPERS = new Set(['sudo', 'env', 'command', 'exec', 'nohup', 'nice', 'timeout', 'stdbuf']);

/** Builtins that act on the shell itself: no other program can run them, and a subshell loses what they do. */
const SHELL_STATE = new Set(
  `. : alias builtin cd declare disown eval exec exit export history local popd pushd read readonly return set
  shopt source trap type ulimit umask unalias unset wait`.split(/\s+/),
);

/** The calls in source order, those in loops and groups too. Those inside a word belong to that word. */
export function callsOf(command: string): Call[] {
  return commandsIn(parsed(command)).flatMap((node) => callAt(node) ?? []);
}

export function actsOnShell({ program, wrappers }: Call): boolean {
  return SHELL_STATE.has(program) || wrappers.some((wrapper) => wrapper === 'exec' || wrapper === 'command');
}

/** The command with `edit` made to each call, as the only way to apply a rewrite. None if nothing changes. */
export function editCalls(command: string, edit: (call: Call) => Edit[]): string[] {
  const edited = applyEdits(command, callsOf(command).flatMap(edit));
  return edited === command ? [] : [edited];
}

export function replace({ pos, end }: { pos: number; end: number }, text: string): Edit {
  return { start: pos, end, text };
}

export function insertAt(pos: number, text: string): Edit {
  return { start: pos, end: pos, text };
}

/** A word that the shell takes letter for letter, so that quotes around it change nothing. */
export function isBare(word: CommandArgument): boolean {
  return word.type === 'Word' && /^[\w@%+=:,./-]+$/.test(word.text);
}

function commandsIn(node: SyntaxNode): Command[] {
  if (node.type === 'Command') return [node];
  return node.type === 'Word' ? [] : childrenOf(node).flatMap(commandsIn);
}

function callAt(node: Command): Call | undefined {
  const all = wordsOf(node);
  const names = all.map((word) => posix.basename(staticValue(word) ?? word.text));
  const wrapped = names.findIndex((name) => !WRAPPERS.has(name) && !/^(\w+=|\d+[smh]?$)/.test(name));
  // After a wrapper's own option, only that wrapper knows where the program stands.
  const start = WRAPPERS.has(names[0] ?? '') && wrapped > 0 && !all[wrapped]?.text.startsWith('-') ? wrapped : 0;
  const [first, ...rest] = all.slice(start);
  const wrappers = names.slice(0, start).filter((name) => WRAPPERS.has(name));
  return first && { node, program: names[start] ?? '', words: [first, ...rest], wrappers };
}
