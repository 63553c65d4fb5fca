import { basename } from 'node:path';
import { type Command, parse, type Statement, type SyntaxNode } from 'unbash';
import { childrenOf, simpleCommands, syntaxNodes } from '../support/shell/walk.ts';
import { UserError } from '../support/user-error.ts';
import { insertLines } from './edit-file.ts';

const SHELL_SHEBANG = /^\uFEFF?#!.*\b(?:ba|da|z|k)?sh\b/;
const HEADER = /^\uFEFF?(?:(?:#.*)?\r?(?:\n|$))*/;
const REST_OF_LINE = /^[ \t;]*(#.*)?\r?(\n|$)/;
const MAY_SET_PATH = ['.', 'source', 'eval', 'nvm', 'fnm', 'nvs', 'conda'];
// Git gives the hooks of a linked worktree GIT_DIR, with which any folder counts as the top.
const BACK_TO_TOP = ['unset GIT_DIR', 'cd "$(git rev-parse --show-toplevel)" || exit'];

/**
 * Adds the commands as early as they can run, which is once the script has set up PATH. After an `exec` or `exit` they
 * would never run, and last they would hide an earlier failure.
 */
export function addToScript(before: string | undefined, commands: string[]): string {
  const text = before || '#!/bin/sh\n';
  if (/^\uFEFF?#!/.test(text) && !SHELL_SHEBANG.test(text)) throw new UserError('It is not a shell script.');
  const setUp = setUpOf(text);
  const last = setUp.at(-1);
  const offset = last ? endOfLine(text, last) : HEADER.exec(text)?.[0].length;
  const hasMoved = setUp.some(({ command }) => command.type !== 'Function' && changesFolder(command));
  const lines = hasMoved ? ['(', ...[...BACK_TO_TOP, ...commands].map((line) => `  ${line}`), ')'] : commands;
  return insertLines(text, offset ?? 0, `${lines.join('\n')} || exit $?\n`);
}

/** The statements up to the last that may change PATH. */
function setUpOf(text: string): Statement[] {
  // A space keeps the offsets, and lets the parser read CRLF.
  const { commands: statements } = parse(text.replace(/^\uFEFF|\r/g, ' '));
  const end = statements.findIndex(({ command }) => command.type === 'Command' && endsScript(command));
  const reached = end === -1 ? statements : statements.slice(0, end);
  const functions = new Set<string>();
  let count = 0;
  for (const [index, statement] of reached.entries()) {
    const { command } = statement;
    const names = simpleCommands(statement).map(({ name }) => basename(name?.value ?? ''));
    const assigns = syntaxNodes(statement).some((node) => node.type === 'Assignment' && node.name === 'PATH');
    if (!assigns && !names.some((name) => MAY_SET_PATH.includes(name) || functions.has(name))) continue;
    // The last statement is the script's own work, and gives it its status.
    const isOnlySetUp = /^(export\s+)?PATH=\S+$|husky\.sh"?$/.test(text.slice(statement.pos, statement.end));
    const isWork = index === statements.length - 1 && !isOnlySetUp;
    if (command.type === 'Function') functions.add(command.name.value);
    else if (!isWork && endOfLine(text, statement) !== undefined) count = index + 1;
  }
  return statements.slice(0, count);
}

function endsScript({ name, args }: Command): boolean {
  return name?.value === 'exit' || (name?.value === 'exec' && args.length > 0);
}

/** A `cd` in a substitution or a subshell does not last. */
function changesFolder(node: SyntaxNode): boolean {
  if (node.type === 'Command') return node.name?.value === 'cd' || node.name?.value === 'pushd';
  return node.type !== 'Subshell' && childrenOf(node).some(changesFolder);
}

/** Undefined if another command follows on the same line, or a heredoc on the next. */
function endOfLine(text: string, statement: Statement): number | undefined {
  const rest = REST_OF_LINE.exec(text.slice(statement.end))?.[0];
  const hasOpenHeredoc = syntaxNodes(statement).some((node) => node.type === 'HereDocBody' && node.end > statement.end);
  return rest === undefined || hasOpenHeredoc ? undefined : statement.end + rest.length;
}
