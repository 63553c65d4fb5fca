import type {
  Command,
  CommandArgument,
  CommandExpansionPart,
  ParameterExpansionPart,
  SyntaxNode,
  WordPart,
} from 'unbash';

/** What is known of the shell that would expand a word. */
export interface Known {
  /** `HOME` also stands for `~`. */
  variables?: Record<string, string | undefined>;
  /** Variables that `variables` does not list are taken as unset where the word gives a default for them. */
  takesDefaults?: boolean;
  /** What a command substitution prints. */
  output?(part: CommandExpansionPart): string | undefined;
}

/** A command's name and arguments, without its leading assignments and its redirections. */
export function wordsOf(command: Command): CommandArgument[] {
  return command.name ? [command.name, ...command.args] : [];
}

/** Empty for what is no expansion of a variable. */
export function variableOf(node: SyntaxNode): string {
  if (node.type === 'SimpleExpansion') return node.text.slice(1);
  return node.type === 'ParameterExpansion' ? node.parameter : '';
}

/** The text that a word stands for, or undefined where only running the shell would tell. It is never split. */
export function staticValue(word: CommandArgument, known: Known = {}): string | undefined {
  if (word.type === 'Assignment') {
    const value = word.value.type === 'Word' ? staticValue(word.value, known) : undefined;
    return value === undefined ? undefined : `${word.name}=${value}`;
  }
  const value = word.parts ? joined(word.parts, known) : word.value;
  if (value === undefined || !/^~(\/|$)/.test(word.text)) return value;
  const home = variable('HOME', known);
  return home === undefined ? undefined : home + value.slice(1);
}

function joined(parts: readonly WordPart[], known: Known): string | undefined {
  const values = parts.map((part) => partValue(part, known));
  return values.includes(undefined) ? undefined : values.join('');
}

function partValue(part: WordPart, known: Known): string | undefined {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    case 'DoubleQuoted':
      return joined(part.parts, known);
    case 'SimpleExpansion':
      return variable(part.text.slice(1), known);
    case 'ParameterExpansion':
      return parameterValue(part, known);
    case 'CommandExpansion':
      return known.output?.(part);
    default:
      return undefined;
  }
}

function parameterValue(
  { parameter, prefix, index, operation }: ParameterExpansionPart,
  known: Known,
): string | undefined {
  const value = prefix || index ? undefined : variable(parameter, known);
  if (!operation) return value;
  const isUnset = known.takesDefaults && !prefix && !Object.hasOwn(known.variables ?? {}, parameter);
  if (isUnset && operation.type === 'Default' && /[-=]/.test(operation.operator))
    return staticValue(operation.operand, known);
  if (value === undefined) return undefined;
  if (operation.type !== 'Default' || operation.operator.endsWith('+')) return undefined;
  return value === '' && operation.operator.startsWith(':') ? staticValue(operation.operand, known) : value;
}

function variable(name: string, { variables = {} }: Known): string | undefined {
  return Object.hasOwn(variables, name) ? variables[name] : undefined;
}
