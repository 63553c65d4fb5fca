import type { Command, SyntaxNode } from 'unbash';
import { simpleCommands, syntaxNodes } from '../../support/shell/walk.ts';
import { variableOf, wordsOf } from '../../support/shell/words.ts';
import { contains, type Edit } from '../../support/text/spans.ts';
import { spanOf } from '../code/shell.ts';
import { isOwnCode } from '../code/start.ts';
import { insertion } from '../layout.ts';
import type { Mend, Problem } from '../types.ts';
import { type Site, sitesOf } from './site.ts';

// Paths that a shell, or xargs, splits at their spaces.

const FOLDER_VARIABLES = ['CLAUDE_PROJECT_DIR', 'CLAUDE_PLUGIN_ROOT', 'CLAUDE_PLUGIN_DATA', 'PWD', '0', 'BASH_SOURCE'];
const PATH_PROGRAMS = ['cd', 'dirname', 'realpath', 'readlink'];

type NodeTest = (node: SyntaxNode) => boolean;

/** Puts double quotes around each expansion that holds the project's path. */
export function* quotedFolders(problem: Problem): Iterable<Mend> {
  for (const [site, nodes] of shellSites(problem))
    yield* site.mend('Quote the path', quotes(nodes, pathTest(nodes, FOLDER_VARIABLES, printsFolder)));
}

/** The same for the path of the file that a tool has edited. xargs is made to take it as one line. */
export function* wholeFilePath(problem: Problem): Iterable<Mend> {
  for (const [site, nodes] of shellSites(problem)) {
    const fed = nodes.flatMap((node) => (node.type === 'Pipeline' ? afterFilePath(node.commands) : []));
    const reads = fed.flatMap((node) => simpleCommands(node)).filter(({ name }) => name?.value === 'read');
    const read = reads.flatMap(({ args }) => args.at(-1)?.text ?? []);
    const isPath = pathTest(nodes, read, (node) => node.type === 'CommandExpansion' && printsFilePath(node));
    const byLines = fed.flatMap((node) => (node.type === 'Command' ? lineByLine(node) : []));
    yield* site.mend("Pass the file's path in one piece", [...quotes(nodes, isPath), ...byLines]);
  }
}

function shellSites(problem: Problem): [Site, SyntaxNode[]][] {
  return sitesOf(problem)
    .filter(({ file }) => file.language === 'shell')
    .map((site) => [site, syntaxNodes(site.file.source).filter((node) => isOwnCode(site.file, spanOf(node)))]);
}

/** Tells the values that are one path, made of what `isSource` finds or of a variable that holds such a value. */
function pathTest(nodes: SyntaxNode[], variables: string[], isSource: NodeTest): NodeTest {
  const names = new Set(variables);
  const isPath: NodeTest = (value) => {
    const parts = syntaxNodes(value);
    const sources = parts.filter((part) => names.has(variableOf(part)) || isSource(part)).map(spanOf);
    const others = parts.filter((part) => !sources.some((source) => contains(source, spanOf(part))));
    return sources.length > 0 && others.every(keepsOnePath);
  };
  for (const node of nodes) {
    if (node.type === 'Assignment' && node.value.type === 'Word' && isPath(node.value)) names.add(node.name);
    if (node.type === 'For' && node.wordlist?.length === 1 && node.wordlist.every(isPath)) names.add(node.name.value);
  }
  return isPath;
}

function quotes(nodes: SyntaxNode[], isPath: NodeTest): Edit[] {
  const wordsIn = (node: SyntaxNode): SyntaxNode[] => {
    if (node.type === 'For') return [...(node.wordlist ?? [])];
    if (node.type !== 'Command') return [];
    return [...wordsOf(node), ...node.redirects.flatMap((one) => (one.type === 'Redirect' && one.target) || [])];
  };
  const offsets = nodes
    .flatMap(wordsIn)
    .flatMap((word) => (word.type === 'Word' && word.parts) || [])
    .filter((part) => /^(Simple|Parameter|Command)Expansion$/.test(part.type) && isPath(part))
    .flatMap(({ pos, end }) => [pos, end]);
  // Two that touch share their quotes.
  return offsets.filter((one) => offsets.indexOf(one) === offsets.lastIndexOf(one)).map((one) => insertion(one, '"'));
}

/** Other options of xargs choose their own way to split. */
function lineByLine({ name, args }: Command): Edit[] {
  const program = args.find(({ text }) => text !== '-r' && text !== '--no-run-if-empty');
  if (name?.value !== 'xargs' || !program || program.text.startsWith('-')) return [];
  return [insertion(program.pos, '-I{} '), insertion((args.at(-1) ?? program).end, ' {}')];
}

/** The steps of a pipeline that get the file's path. */
function afterFilePath(steps: readonly SyntaxNode[]): SyntaxNode[] {
  const source = steps.findIndex(printsFilePath);
  return source < 0 ? [] : steps.slice(source + 1);
}

function printsFilePath(node: SyntaxNode): boolean {
  const last = simpleCommands(node).findLast(({ name }) => !/^(true|:|echo)$/.test(name?.value ?? ''));
  return last?.name?.value === 'jq' && last.args.some(({ text }) => /\.file_?path\b/i.test(text));
}

function printsFolder(node: SyntaxNode): boolean {
  if (node.type !== 'Command') return false;
  return node.name?.value === 'pwd' || node.args.some(({ text }) => text === '--show-toplevel');
}

/** A value with a space of its own, or what another program prints, may be a list that is meant to be split. */
function keepsOnePath(node: SyntaxNode): boolean {
  if (node.type === 'Command') return PATH_PROGRAMS.includes(node.name?.value ?? '');
  return node.type !== 'Literal' || !node.text.includes(' ');
}
