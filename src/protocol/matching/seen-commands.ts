import { type Assignment, type Command, parse, type Redirection, type SyntaxNode, type Word } from 'unbash';
import { giveUp, seenWord, TooComplex, UNKNOWN, type WordReader } from './seen-words.ts';

/** A simple command as the client sees it when it tests an `if` rule. */
export interface SeenCommand {
  /** As written, without redirections. */
  text: string;
  words: string[];
  /** Some argument is known only when the command runs. */
  open: boolean;
}

interface Reader extends WordReader {
  source: string;
  found: SeenCommand[];
}

const LONGEST = 10_000;
/** Text that shells read in different ways: an escaped or unusual space, `=cmd`, `~[`, a quote inside braces. */
const AMBIGUOUS =
  /\\[ \t]|[\u00a0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]|(^|[\s;&|])=[a-z_]|~\[|\s\{["']/i;

/** The commands in a line of shell. Undefined where the client gives up, as it does on all but plain constructs. */
export function seenCommands(source: string): SeenCommand[] | undefined {
  if (source.length > LONGEST || AMBIGUOUS.test(source)) return undefined;
  const reader: Reader = { source, found: [], variables: new Map(), visit: (script) => visitApart(script, reader) };
  try {
    visit(parse(source), reader);
    return reader.found;
  } catch (error) {
    if (error instanceof TooComplex || error instanceof RangeError) return undefined;
    throw error;
  }
}

function visit(node: SyntaxNode | undefined, reader: Reader): void {
  if (node?.type === 'Command') visitCommand(node, reader);
  else if (node?.type === 'TestCommand') visitTest(reader.source.slice(node.pos, node.end), reader);
  else if (node) {
    const { inOrder = [], apart = [] } = partsOf(node, reader);
    for (const child of inOrder) visit(child, reader);
    for (const child of apart) visitApart(child, reader);
  }
}

/** For what may not run, or runs in a shell of its own: the client does not trust what it assigns. */
function visitApart(node: SyntaxNode | undefined, reader: Reader): void {
  const before = new Map(reader.variables);
  visit(node, reader);
  for (const [name, value] of reader.variables) if (before.get(name) !== value) reader.variables.set(name, undefined);
}

type Nodes = readonly (SyntaxNode | undefined)[];

function partsOf(node: SyntaxNode, reader: Reader): { inOrder?: Nodes; apart?: Nodes } {
  switch (node.type) {
    case 'Script':
      return node.errors?.length ? giveUp() : { inOrder: node.commands };
    case 'CompoundList':
      return { inOrder: node.commands };
    case 'Statement':
      return node.background ? { apart: [node.command] } : { inOrder: [node.command] };
    case 'AndOr':
      return node.operators.includes('||') ? { apart: node.commands } : { inOrder: node.commands };
    case 'Pipeline':
      if (node.prefixes.some(({ type }) => type === 'Time')) visitTimed(node.commands[0], reader);
      return { apart: node.commands };
    case 'Subshell':
      return { apart: [node.body] };
    case 'If':
      return { apart: [node.clause, node.then, ...node.elif, node.else] };
    case 'Elif':
      return { inOrder: [node.clause, node.then] };
    case 'While':
      return { inOrder: [node.clause], apart: [node.body] };
    case 'For':
      for (const word of node.wordlist ?? []) certainWord(word, reader);
      reader.variables.set(node.name.value, undefined);
      return { apart: [node.body] };
    default:
      return giveUp();
  }
}

function visitCommand({ name, prefix, args, redirects }: Command, reader: Reader): void {
  for (const redirect of redirects) checkRedirect(redirect, reader);
  const assignments = prefix.filter((item) => item.type === 'Assignment');
  for (const assignment of assignments) {
    const value = assignedValue(assignment, reader);
    reader.variables.set(assignment.name, name ? undefined : value);
  }
  if (!name) return;
  const words = [name, ...args].map((word) => {
    if (word.type === 'Word') return seenWord(word, reader);
    reader.variables.set(word.name, assignedValue(word, reader));
    return word.text;
  });
  if (words[0]?.includes(UNKNOWN)) giveUp();
  if (words[0] === 'read') for (const word of words.slice(1)) reader.variables.set(word, UNKNOWN);
  const text = [...assignments, name, ...args].map((word) => word.text).join(' ');
  reader.found.push({ text, words, open: words.includes(UNKNOWN) });
}

/** To the client, `time` is a program like any other. */
function visitTimed(node: SyntaxNode | undefined, reader: Reader): void {
  if (node?.type !== 'Command') giveUp();
  visitCommand(node, reader);
  const timed = reader.found.at(-1);
  if (timed) reader.found.push({ ...timed, text: `time ${timed.text}`, words: ['time', ...timed.words] });
}

function visitTest(text: string, reader: Reader): void {
  if (/[$`]/.test(text)) giveUp();
  reader.found.push({ text, words: text.split(' '), open: false });
}

function checkRedirect(redirect: Redirection, reader: Reader): void {
  if (redirect.type !== 'HereDoc') {
    if (/[$`]/.test(redirect.target?.text ?? '')) giveUp();
  } else if (!redirect.delimiter?.quoted || reader.source[redirect.delimiter.end] !== '\n') giveUp();
}

function assignedValue({ value }: Assignment, reader: Reader): string {
  return value.type === 'Word' ? certainWord(value, reader) : giveUp();
}

/** Outside a command's arguments, a variable that the client does not know is not let through. */
function certainWord(word: Word, reader: Reader): string {
  const text = seenWord(word, reader);
  return text === UNKNOWN && word.parts?.[0]?.type === 'SimpleExpansion' ? giveUp() : text;
}
