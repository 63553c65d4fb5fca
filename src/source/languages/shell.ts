import { basename } from 'node:path';
import {
  type AndOr,
  type CaseItem,
  type Command,
  type Elif,
  type If,
  parse,
  type Statement,
  type SyntaxNode,
} from 'unbash';
import { grepDialect } from '../../support/patterns/dialect.ts';
import { childrenOf } from '../../support/shell/walk.ts';
import type { Span } from '../../support/text/spans.ts';
import { textOf } from '../../support/text/spans.ts';
import type { Literal, Outline } from '../outline.ts';
import { emptyOutline } from './empty-outline.ts';
import { wordLiteral } from './shell-words.ts';

export function outlineShell(source: string): Outline | undefined {
  const script = parse(source);
  if (script.errors?.length) return undefined;
  const statements = script.commands.map((node) => ({ ...spanOf(node), preamble: setsOptions(node) }));
  const outline = emptyOutline(source, statements);
  visit(script, script, script.end);
  return outline;

  function visit(node: SyntaxNode, parent: SyntaxNode, bodyEnd: number): void {
    // Offsets inside escaped backticks are not offsets in the file.
    if (node.type === 'Script' && node.source !== undefined) return;
    note(node, parent, bodyEnd);
    for (const child of childrenOf(node)) visit(child, node, node.type === 'CompoundList' ? node.end : bodyEnd);
  }

  function note(node: SyntaxNode, parent: SyntaxNode, bodyEnd: number): void {
    const span = spanOf(node);
    if (/^(Test|Arithmetic)?Command$/.test(node.type)) outline.statements.push(span);
    if (node.type === 'Case' || node.type === 'For') outline.statements.push({ start: node.pos, end: node.pos });
    switch (node.type) {
      case 'If':
      case 'Elif':
        noteIf(node, bodyEnd);
        break;
      case 'AndOr':
        noteChain(node, bodyEnd);
        break;
      case 'TestLogical':
        addList(node.operands, node.operator === '&&');
        break;
      case 'Case':
        outline.branches.push({ condition: spanOf(node.word), taken: spanOf(node.items.find(takesText) ?? node.word) });
        addList(node.items.filter(({ pattern }) => pattern.length === 1 && pattern[0]?.text !== '*'));
        break;
      case 'CaseItem':
        addList(node.pattern);
        outline.arms.push(span);
        break;
      case 'ArrayValue':
        addList(node.elements);
        break;
      case 'For':
        addList(node.wordlist ?? []);
        break;
      case 'Command':
        noteCommand(node);
        break;
      case 'Function':
        outline.definitions.push({ ...span, name: node.name.value });
        outline.functions.push({ ...span, name: node.name.value });
        break;
      case 'Assignment':
        outline.definitions.push({ ...span, name: node.name });
        break;
      case 'SimpleExpansion':
        outline.mentions.push({ ...span, name: node.text.slice(1) });
        break;
      case 'ParameterExpansion':
        outline.mentions.push({ ...span, name: node.parameter });
        break;
      case 'Word':
      case 'HereDocBody':
        if (parent.type === 'Command' && parent.name === node) outline.mentions.push({ ...span, name: node.text });
        else outline.literals.push({ ...wordLiteral(source, node), dialect: dialectOf(node, parent) });
    }
  }

  function noteIf(node: If | Elif, bodyEnd: number): void {
    const test = node.clause.commands.at(-1)?.command;
    if (test) addBranch(test, spanOf(node.then), { start: node.then.end, end: bodyEnd });
    if (test?.type === 'AndOr') addList(test.commands, test.operators.includes('&&'));
  }

  // `test && action` is an `if`, unless the chain is itself the test of one.
  function noteChain(node: AndOr, bodyEnd: number): void {
    const [test, action] = node.commands;
    if (!test || !action || outline.branches.at(-1)?.condition.start === node.pos) return;
    const rest = { start: action.pos, end: node.end };
    const after = { start: node.end, end: bodyEnd };
    if (node.operators[0] === '&&') addBranch(test, rest, after);
    else if (!/^(true|:)$/.test(textOf(source, rest))) addBranch(test, after, rest);
  }

  function addBranch(test: SyntaxNode, taken: Span, otherwise: Span): void {
    const text = textOf(source, spanOf(test));
    const negated = test.type === 'AndOr' ? `! { ${text}; }` : `! ${text}`.replace(/^! ! /, '');
    outline.branches.push({ condition: spanOf(test), negated, taken, otherwise });
  }

  function addList(items: readonly SyntaxNode[], conjunction = false): void {
    outline.lists.push({ items: items.map(spanOf), conjunction });
  }

  function noteCommand(node: Command): void {
    const name = node.name?.text;
    const [code] = node.args;
    if ((name === 'exit' || name === 'return') && code && /^\d+$/.test(code.text))
      outline.exits.push({ ...spanOf(code), code: Number(code.text) });
    if (name) outline.rows.push({ ...spanOf(node), cells: node.args.map(spanOf), table: name, separator: '' });
  }
}

function dialectOf(word: SyntaxNode, parent: SyntaxNode): Literal['dialect'] {
  if (parent.type === 'TestBinary') return parent.operator === '=~' && parent.right === word ? 'extended' : undefined;
  if (parent.type !== 'Command') return undefined;
  const program = basename(parent.name?.value ?? '');
  const options = parent.args.filter(({ text }) => text.startsWith('-'));
  if (!/^(e?grep|rg)$/.test(program) || options.some((option) => option === word)) return undefined;
  const dialect = grepDialect(
    program,
    options.map(({ text }) => text),
  );
  return dialect === 'fixed' ? undefined : dialect;
}

function takesText({ pattern }: CaseItem): boolean {
  return pattern.every(({ value }) => value !== '' && value !== '0');
}

function setsOptions({ command }: Statement): boolean {
  return command.type === 'Command' && ['set', 'shopt'].includes(command.name?.text ?? '');
}

function spanOf({ pos, end }: SyntaxNode): Span {
  return { start: pos, end };
}
