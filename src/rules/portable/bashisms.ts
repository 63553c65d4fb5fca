import type { Command, SyntaxNode } from 'unbash';
import { isTooBigToParse } from '../../support/shell/limits.ts';
import { syntaxNodes } from '../../support/shell/walk.ts';

/** Something that bash understands and a plain sh, such as dash, does not. */
export interface Bashism {
  what: string;
  instead: string;
  /** Under dash it `fails`, or it runs and `differs`, or it is only `cosmetic`. */
  harm: 'fails' | 'differs' | 'cosmetic';
  offset: number;
}

type Kind = [what: string, instead: string, harm?: Bashism['harm']];

const BY_TYPE: Partial<Record<SyntaxNode['type'], Kind>> = {
  TestCommand: ['[[ ]]', '[ ] or case'],
  HereString: ['<<<', 'printf \'%s\' "$x" | ...'],
  ProcessSubstitution: ['<( )', 'a pipe'],
  ArithmeticCommand: ['(( ))', '[ $((...)) -ne 0 ]'],
  ArithmeticFor: ['for (( ))', 'while'],
  ArrayValue: ['an array', 'a list of words'],
  Replace: ['${x/a/b}', 'sed'],
  Slice: ['${x:1:2}', 'cut'],
  CaseModification: ['${x,,}', 'tr'],
  Transform: ['${x@Q}', 'printf'],
  AnsiCQuoted: ["$'...'", 'printf', 'differs'],
  BraceExpansion: ['{a,b}', 'the words written out', 'differs'],
};

const BY_NAME: Record<string, string> = {
  source: 'a dot',
  declare: 'a plain assignment',
  typeset: 'a plain assignment',
  let: '$(( ))',
  mapfile: 'while read',
  readarray: 'while read',
  pushd: 'cd',
  shopt: 'set',
};

/** The most harmful first. */
export function bashismsIn(source: string): Bashism[] {
  if (isTooBigToParse(source)) return [];
  const found = syntaxNodes(source).flatMap((node) => {
    const [what, instead = '', harm = 'fails'] = BY_TYPE[node.type] ?? kindOf(node, source) ?? [];
    return what ? [{ what, instead, harm, offset: node.pos }] : [];
  });
  return ['fails', 'differs', 'cosmetic'].flatMap((level) => found.filter(({ harm }) => harm === level));
}

function kindOf(node: SyntaxNode, source: string): Kind | undefined {
  switch (node.type) {
    case 'Command':
      return commandKind(node);
    case 'Redirect':
      return node.operator.startsWith('&>') ? [node.operator, '>file 2>&1', 'differs'] : undefined;
    case 'Pipeline':
      return node.operators.includes('|&') ? ['|&', '2>&1 |'] : undefined;
    case 'Function':
      return /^function\s/.test(source.slice(node.pos, node.pos + 9))
        ? ['the keyword function', 'name() { ...; }']
        : undefined;
    case 'Assignment':
      return node.append ? ['+=', 'x="$x..."'] : undefined;
    case 'ParameterExpansion':
      return node.index || node.prefix === '!' ? [node.text, 'plain variables'] : undefined;
    default:
      return undefined;
  }
}

function commandKind(command: Command): Kind | undefined {
  const name = command.name?.value ?? '';
  const args = command.args.map(({ text }) => text);
  if (Object.hasOwn(BY_NAME, name)) return [name, BY_NAME[name] ?? ''];
  if ((name === '[' || name === 'test') && args.includes('==')) return ['== in [ ]', '='];
  if (name === 'set' && args.includes('pipefail')) return ['pipefail', 'a test of each step'];
  if (name === 'read' && args.some((arg) => /^-r?[adnNst]/.test(arg))) return ['an option of read', 'read -r or cat'];
  return name === 'echo' && /^-n?e/.test(args[0] ?? '') ? ['echo -e', 'printf', 'cosmetic'] : undefined;
}
