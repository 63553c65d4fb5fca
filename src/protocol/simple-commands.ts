import { parse, type SyntaxNode } from 'unbash';

export interface SimpleCommands {
  /** The words of each command, quotes removed. */
  commands: string[][];
  /** Some word is the output of another command. */
  substitutes: boolean;
}

/** The client does not look into a command longer than this. */
const LONGEST = 10_000;

/** The commands in a line of shell, as the client finds them. Undefined where it gives up. */
export function simpleCommands(source: string): SimpleCommands | undefined {
  if (source.length > LONGEST) return undefined;
  const found: SimpleCommands = { commands: [], substitutes: false };
  const pending: SyntaxNode[] = [parse(source)];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const children = childrenOf(node);
    if (!children) return undefined;
    if (node.type === 'CommandExpansion') found.substitutes = true;
    if (node.type === 'Command' && node.name) {
      if (node.name.parts?.some(({ type }) => type.endsWith('Expansion'))) return undefined;
      found.commands.push([node.name.value, ...node.args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))]);
    }
    pending.push(...children.filter((child) => child !== undefined));
  }
  return found;
}

function childrenOf(node: SyntaxNode): readonly (SyntaxNode | undefined)[] | undefined {
  switch (node.type) {
    case 'Script':
      return node.errors?.length ? undefined : node.commands;
    case 'CompoundList':
    case 'Pipeline':
    case 'AndOr':
      return node.commands;
    case 'Statement':
      return [node.command];
    case 'Redirected':
      return [node.command, ...node.redirects];
    case 'Command':
      return [...node.prefix, node.name, ...node.suffix];
    case 'If':
      return [node.clause, node.then, ...node.elif, node.else];
    case 'Elif':
      return [node.clause, node.then];
    case 'While':
      return [node.clause, node.body];
    case 'For':
      return [...(node.wordlist ?? []), node.body];
    case 'Subshell':
      return [node.body];
    case 'Assignment':
      return [node.value];
    case 'Word':
    case 'DoubleQuoted':
      return node.parts ?? [];
    case 'CommandExpansion':
      return [node.script];
    case 'Redirect':
    case 'HereString':
      return [node.target];
    case 'Literal':
    case 'Glob':
    case 'SingleQuoted':
    case 'SimpleExpansion':
    case 'TestCommand':
      return [];
    default:
      return undefined;
  }
}
