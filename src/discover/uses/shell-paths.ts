import { constants } from 'node:fs';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { countBy, escapeRegExp } from 'es-toolkit';
import type { Command, SyntaxNode, Word, WordPart } from 'unbash';
import { childrenOf, simpleCommands, syntaxNodes } from '../../support/shell/walk.ts';
import { isWithin } from '../../support/system/paths.ts';
import { isAccessible } from '../../support/system/stat.ts';
import type { Source } from './mentions.ts';

/** Stand in a word's value for a wildcard, and for what only running the script would tell. */
const WILDCARD = '\uE000';
const UNKNOWN = '\uE001';
/** Stands for a scratch folder or git's own, where no file of the hook lies. */
const ELSEWHERE = '/\uE002';
const LONGEST_PATH = 4096;

const DECLARES = ['local', 'readonly', 'declare', 'typeset'];
const ONLY_NAMES_A_FOLDER = ['mkdir', 'test', '['];
const READS_NO_FILE = [...ONLY_NAMES_A_FOLDER, 'cd', 'dirname', 'basename', 'realpath', 'readlink', 'echo', 'printf'];

/** How a hook is started. */
export interface Start {
  projectDir: string;
  pluginRoot?: string;
  /** The folder of `$0` in a library that the hook sources. */
  scriptFolder?: string;
}

export interface PathPattern {
  /** Where the matching files lie. */
  folder: string;
  matches(path: string): boolean;
}

interface Shell {
  cwd: string;
  variables: Map<string, string | undefined>;
}

/**
 * The paths that a shell script builds from its own place or the project's. `rest` is its source without the words that
 * these account for, so that a folder which only leads to another is not taken for one that the hook reads.
 */
export function shellPaths({ path, source }: Source, start: Start): { patterns: PathPattern[]; rest: string } {
  const nodes = syntaxNodes(source);
  const substituted = new Set(nodes.filter(({ type }) => type === 'CommandExpansion').flatMap(simpleCommands));
  const rest = source.split('');
  const patterns: PathPattern[] = [];
  const explain = ({ pos, end }: SyntaxNode): unknown => rest.fill(' ', pos, end);
  const assigned = countBy(nodes, (node) => (node.type === 'Assignment' ? node.name : ''));
  const mayBeSourced = !isAccessible(path, constants.X_OK);
  for (const folder of new Set([dirname(path), (mayBeSourced && start.scriptFolder) || dirname(path)])) {
    const shell = startShell(path, folder, start);
    const isOwnFolder = (value: string): boolean => value !== '' && isWithin(dirname(path), absolute(value, shell));
    for (const node of nodes) {
      for (const word of pathWordsOf(node)) {
        const value = textOf(word, shell);
        // A folder that is found in some other way is most likely the script's own, if it is called so.
        const isGuessed = value.startsWith(`${UNKNOWN}/${WILDCARD}`) && /dir|here/i.test(word.text);
        const pattern = patternOf(isGuessed ? folder + value.slice(1) : value, shell, start);
        if (pattern) patterns.push(pattern);
        if (pattern && value.includes(WILDCARD) && !value.includes(UNKNOWN)) explain(word);
      }
      if (node.type !== 'Command') continue;
      if (!substituted.has(node)) shell.cwd = folderAfter(node, shell);
      for (const { name, value: word } of [...node.prefix, ...node.args].filter((each) => each.type === 'Assignment')) {
        const value = word.type === 'Word' ? textOf(word, shell) : UNKNOWN;
        const isElsewhere = value.startsWith(ELSEWHERE);
        // A function may use the variable when it has another of its values.
        shell.variables.set(name, isElsewhere && assigned[name] !== 1 ? UNKNOWN : value);
        if (isElsewhere && !syntaxNodes(word).some(({ type }) => type === 'CommandExpansion')) explain(word);
        if (isOwnFolder(value) && keepsVariables(node)) explain(word);
      }
      if (ONLY_NAMES_A_FOLDER.includes(node.name?.value ?? ''))
        node.args.filter((word) => isOwnFolder(textOf(word, shell))).forEach(explain);
    }
  }
  return { patterns, rest: rest.join('') };
}

function startShell(path: string, folder: string, { projectDir, pluginRoot }: Start): Shell {
  const variables = {
    0: resolve(folder, basename(path)),
    BASH_SOURCE: path,
    CLAUDE_PROJECT_DIR: projectDir,
    CLAUDE_PLUGIN_ROOT: pluginRoot,
  };
  return { cwd: projectDir, variables: new Map(Object.entries(variables)) };
}

/** Whether the command's assignments reach no other program. */
function keepsVariables({ name }: Command): boolean {
  return !name || DECLARES.includes(name.value);
}

/** The words of a node that may name a file to read. Plain ones are left to the search for names. */
function pathWordsOf(node: SyntaxNode): (Word | WordPart)[] {
  if (node.type === 'HereDocBody') return (node.parts ?? []).filter(({ type }) => type !== 'Literal');
  const reads =
    node.type === 'Command'
      ? !READS_NO_FILE.includes(node.name?.value ?? '')
      : ['For', 'ArrayValue'].includes(node.type) || (node.type === 'Redirect' && node.operator === '<');
  return reads ? (childrenOf(node).filter((child) => child.type === 'Word' && child.parts) as Word[]) : [];
}

function textOf(node: SyntaxNode, shell: Shell): string {
  const value = expand(node, shell);
  return value.length > LONGEST_PATH ? UNKNOWN : value;
}

function expand(node: SyntaxNode, shell: Shell): string {
  switch (node.type) {
    case 'Word':
      return node.parts?.map((part) => textOf(part, shell)).join('') ?? node.value;
    case 'DoubleQuoted':
      return node.parts.map((part) => textOf(part, shell)).join('');
    case 'Literal':
    case 'SingleQuoted':
      return node.value;
    case 'Glob':
      return WILDCARD;
    case 'SimpleExpansion':
      return shell.variables.get(node.text.slice(1)) ?? UNKNOWN;
    case 'ParameterExpansion': {
      const { operation } = node;
      const value = node.prefix ? undefined : shell.variables.get(node.parameter);
      if (operation?.type === 'Default') return value ?? textOf(operation.operand, shell);
      if (value && operation?.type === 'Remove' && operation.operator === '%' && operation.operand.text === '/*')
        return dirname(value);
      return operation ? UNKNOWN : (value ?? UNKNOWN);
    }
    case 'CommandExpansion':
      return node.script ? outputOf(node.script, { ...shell }) : UNKNOWN;
    default:
      return UNKNOWN;
  }
}

/** What the usual ways to find a folder print. */
function outputOf(script: SyntaxNode, subshell: Shell): string {
  const commands = simpleCommands(script);
  const outermost = commands.filter(({ pos }) => !commands.some((other) => other.pos < pos && pos < other.end));
  for (const command of outermost) {
    const name = command.name?.value;
    if (name === 'pwd') return subshell.cwd;
    if (name === 'dirname')
      return lastArgument(command, subshell).includes(UNKNOWN) ? UNKNOWN : dirname(lastArgument(command, subshell));
    if (name === 'realpath' || name === 'readlink') return lastArgument(command, subshell);
    if (command.args.at(-1)?.text === '--show-toplevel') return subshell.variables.get('CLAUDE_PROJECT_DIR') ?? UNKNOWN;
    if (name === 'mktemp' || /^--(absolute-)?git-(common-)?dir$/.test(command.args.at(-1)?.text ?? ''))
      return ELSEWHERE;
    if (name !== 'cd') break;
    subshell.cwd = folderAfter(command, subshell);
  }
  return UNKNOWN;
}

function folderAfter(command: Command, shell: Shell): string {
  return command.name?.value === 'cd' ? absolute(lastArgument(command, shell), shell) : shell.cwd;
}

function lastArgument({ args }: Command, shell: Shell): string {
  const last = args.at(-1);
  return last ? textOf(last, shell) : UNKNOWN;
}

function absolute(value: string, { cwd }: Shell): string {
  const isUnknown = value.startsWith(UNKNOWN) || (cwd.startsWith(UNKNOWN) && !value.startsWith('/'));
  return isUnknown ? UNKNOWN : resolve(cwd, value);
}

/** What a value may name in the project or the plugin. All of either is too much to mean anything. */
function patternOf(value: string, shell: Shell, { projectDir, pluginRoot }: Start): PathPattern | undefined {
  const isPathLike = (value.includes('/') || value.includes(WILDCARD)) && !/[\s|([]/.test(value);
  if (!isAbsolute(value) && !isPathLike) return undefined;
  const path = absolute(value, shell);
  const [known = ''] = path.split(UNKNOWN);
  const [head = '', tail, ...more] = known.split(WILDCARD);
  const isExact = known === path && more.length === 0;
  const tops = [projectDir, pluginRoot ?? projectDir];
  if (!tops.some((top) => isWithin(head, top))) return undefined;
  if (tops.some((top) => isWithin(top, head.replace(/\/$/, ''))) && !(isExact && tail)) return undefined;
  const ending = !isExact ? '' : tail === undefined ? '$' : `[^/]*${escapeRegExp(tail)}$`;
  const pattern = new RegExp(`^${escapeRegExp(head)}${ending}`);
  return { folder: head.endsWith('/') ? head.slice(0, -1) : dirname(head), matches: (other) => pattern.test(other) };
}
