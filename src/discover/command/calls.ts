import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { type Command, type CommandExpansionPart, parse, type SyntaxNode } from 'unbash';
import { argvOf } from '../../protocol/start.ts';
import type { Handler } from '../../protocol/types.ts';
import { isTooBigToParse } from '../../support/shell/limits.ts';
import { isSoundShell } from '../../support/shell/syntax.ts';
import { childrenOf, simpleCommands } from '../../support/shell/walk.ts';
import { type Known, staticValue, wordsOf } from '../../support/shell/words.ts';
import { type Launch, launchOf } from './launchers.ts';

const MAX_NESTED_SHELLS = 4;
/** A longer command string is run all the same, but not searched for its script. */
const MAX_COMMAND_LENGTH = 8192;

/** A script finds its own folder so. A command string has none: its `$0` is the shell. */
export const OWN_FOLDER = /^\$\(dirname (-- )?\$(0|\{0\}|\{?BASH_SOURCE(\[0\])?\}?)\)\/|^\$\{0%\/\*\}\//;

/** One simple command of a handler. */
export interface Call extends Launch {
  /** Undefined where only running would tell. */
  words: (string | undefined)[];
  /** The shell that runs it. */
  shell?: string;
  /** The folder that it runs in, if that is known. */
  cwd?: string;
  /** The command string up to the end of this call, where there is more after it. */
  bare?: string;
  /** Its target as written, where that is a path that starts with a variable which nothing here sets. */
  unsetPath?: string;
  /** It stands after `||`. */
  isFallback?: boolean;
}

interface Shell {
  name?: string;
  cwd?: string;
  variables: Record<string, string | undefined>;
}

/** What a command handler starts, in order, as far as that can be told without running it. */
export function callsOf(handler: Handler, cwd: string, variables: Record<string, string>): Call[] {
  const shell = { name: 'sh', cwd, variables: { ...variables } };
  if (!handler.args) return shellCalls(handler.command ?? '', shell, 0);
  const words = argvOf(handler, variables).map((word) => (word.includes('${CLAUDE_PLUGIN_') ? undefined : word));
  return withInnerShell({ ...launchOf(words), words, cwd }, shell, 0);
}

function shellCalls(source: string, shell: Shell, depth: number): Call[] {
  const known: Known = {
    variables: shell.variables,
    takesDefaults: true,
    output: (part) => outputOf(part, shell, known),
  };
  const start = shell.cwd;
  const calls: Call[] = [];
  const visit = (node: SyntaxNode, isFallback: boolean): void => {
    const { cwd, name } = shell;
    shell.variables.PWD = cwd;
    for (const [index, child] of childrenOf(node).entries()) {
      visit(child, node.type === 'AndOr' && node.operators[index - 1] === '||');
    }
    if (node.type === 'Subshell' || node.type === 'CommandExpansion') shell.cwd = cwd;
    if (node.type === 'TestUnary') calls.push({ ...launchOf([]), words: ['test', staticValue(node.operand, known)] });
    if (node.type !== 'Command') return;
    const words = wordsOf(node).map((word) => staticValue(word, known));
    const bare = depth === 0 ? bareCall(source, node, cwd === start) : undefined;
    const launch = launchOf(words);
    const unsetPath =
      launch.as === 'inline' ? undefined : pathFromUnset(wordsOf(node)[launch.target]?.text, shell, depth);
    const call = { ...launch, words, shell: name, cwd, bare, isFallback, unsetPath };
    if (words.length > 0) calls.push(...withInnerShell(call, shell, depth));
    if (!isFallback) follow(node, words, shell, known);
  };
  if (source.length <= MAX_COMMAND_LENGTH && !isTooBigToParse(source)) visit(parse(source), false);
  return calls;
}

function withInnerShell(call: Call, shell: Shell, depth: number): Call[] {
  const inner = call.words[call.target + 1];
  const isShell = /sh$/.test(call.words[call.runner] ?? '');
  if (call.as !== 'inline' || !isShell || inner === undefined || depth >= MAX_NESTED_SHELLS) return [call];
  const calls = shellCalls(
    inner,
    { name: call.words[call.runner], cwd: shell.cwd, variables: { ...shell.variables } },
    depth + 1,
  );
  return [call, ...calls.map((innerCall) => ({ ...innerCall, bare: call.bare }))];
}

function pathFromUnset(word: string | undefined, { variables }: Shell, depth: number): string | undefined {
  const path = word?.replaceAll('"', '');
  if (depth === 0 && OWN_FOLDER.test(path ?? '')) return path;
  const [, name] = /^\$\{?([A-Z_]+)\}?\//.exec(path ?? '') ?? [];
  return name && !Object.hasOwn(variables, name) ? path : undefined;
}

/** Keeps track of `cd` and of assignments. */
function follow(command: Command, [name, ...args]: (string | undefined)[], shell: Shell, known: Known): void {
  if (name === 'cd') {
    const folder = args.at(-1);
    shell.cwd =
      folder !== undefined && (shell.cwd || isAbsolute(folder)) ? resolve(shell.cwd ?? '/', folder) : undefined;
  }
  for (const node of command.name ? command.args : command.prefix) {
    if (node.type !== 'Assignment') continue;
    shell.variables[node.name] = node.value.type === 'Word' ? staticValue(node.value, known) : undefined;
  }
}

function outputOf({ script }: CommandExpansionPart, shell: Shell, known: Known): string | undefined {
  const [first] = script ? simpleCommands(script) : [];
  const [name = '', ...args] = first ? wordsOf(first).map((word) => staticValue(word, known)) : [];
  if (basename(name) === 'git' && args.includes('--show-toplevel')) return shell.variables.CLAUDE_PROJECT_DIR;
  if (name === 'dirname' && args[0] !== undefined) return dirname(args[0]);
  return name === 'pwd' ? shell.cwd : undefined;
}

// What comes before the call stays where it can: it may feed the script, or keep it from running on purpose.
function bareCall(source: string, command: Command, inStartFolder: boolean): string | undefined {
  const inputs = command.redirects.filter(({ operator }) => operator.startsWith('<'));
  const end = Math.max(command.pos, ...[...wordsOf(command), ...inputs].map((node) => node.end));
  if (/^[\s;]*$/.test(source.slice(end))) return undefined;
  if (inputs.some(({ type }) => type === 'HereDoc')) return undefined;
  if (isSoundShell(source.slice(0, end))) return source.slice(0, end);
  return inStartFolder ? source.slice(command.pos, end) : undefined;
}
