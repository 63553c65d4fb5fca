import type { SyntaxNode } from '@lezer/common';
import { parser } from '@lezer/python';
import type { Span } from '../../support/text/spans.ts';
import { between, contains, textOf, trimmed } from '../../support/text/spans.ts';
import { charsOf, unknownAt } from '../mapped-text.ts';
import type { List, MappedChar, Outline } from '../outline.ts';
import { emptyOutline } from './empty-outline.ts';

const COLLECTION = /^(Array|Tuple|Set)Expression$/;
const TAKES_MEMBERS = /(^|\.)(any|all|set|frozenset|tuple|list|startswith|endswith|join)$/;

export function outlinePython(source: string): Outline | undefined {
  const tree = parser.parse(source.replace(/^\uFEFF/, '\n'));
  const statements = childrenOf(tree.topNode).map((node) => ({ ...spanOf(node), preamble: isPreamble(node) }));
  const outline = emptyOutline(source, statements);
  let broken = false;
  tree.iterate({
    enter({ node, type }) {
      broken ||= type.isError;
      note(node);
    },
  });
  return broken ? undefined : outline;

  function text(node: SyntaxNode | null | undefined): string {
    return node ? textOf(source, spanOf(node)) : '';
  }

  function note(node: SyntaxNode): void {
    const span = spanOf(node);
    const parent = node.parent ?? node;
    if (isTraced(node)) outline.statements.push({ start: node.from, end: node.from });
    if (node.name === 'FunctionDefinition')
      outline.functions.push({ ...span, name: text(node.getChild('VariableName')) });
    switch (node.name) {
      case 'except': {
        const body = childrenOf(parent).find(({ name, from }) => name === 'Body' && from > node.from);
        if (body) outline.handlers.push(spanOf(body));
        break;
      }
      case 'if':
      case 'elif':
        noteBranch(node, parent);
        break;
      case 'BinaryExpression':
      case 'UnaryExpression':
        if (!isOperation(parent)) outline.lists.push(...logicLists(source, span, connectivesIn(node)));
        break;
      case 'ArrayExpression':
      case 'TupleExpression':
      case 'SetExpression':
        noteCollection(node, parent);
        break;
      case 'String':
      case 'FormatString':
      case 'ContinuedString':
        noteString(node, parent);
        break;
      case 'Number':
        if (isExitCode(parent)) outline.exits.push({ ...span, code: Number(text(node)) });
        break;
      case 'CallExpression':
        if (parent.name === 'ExpressionStatement') addRow(node, node.lastChild ?? node, text(node.firstChild), '');
        break;
      case 'FunctionDefinition':
      case 'AssignStatement':
        outline.definitions.push({ ...span, name: text(node.getChild('VariableName')) });
        break;
      case 'VariableName':
      case 'PropertyName':
        outline.mentions.push({ ...span, name: text(node) });
    }
  }

  function noteBranch(keyword: SyntaxNode, parent: SyntaxNode): void {
    const [test, ...rest] = childrenOf(parent).filter(({ from }) => from >= keyword.to);
    if (!test) return;
    const body = parent.name === 'IfStatement' ? rest[0] : parent.firstChild;
    const isPlainNot = test.firstChild?.name === 'not' && connectivesIn(test).length === 0;
    outline.branches.push({
      condition: spanOf(test),
      negated: isPlainNot ? text(test.lastChild) : `not (${text(test)})`,
      taken: spanOf(body ?? test),
      otherwise:
        parent.name === 'IfStatement' && body ? { start: body.to, end: (parent.parent ?? parent).to } : undefined,
    });
  }

  // A collection inside another is a record, and most that are passed to a call are argument lists.
  function noteCollection(node: SyntaxNode, parent: SyntaxNode): void {
    const isArguments = parent.name === 'ArgList' && !TAKES_MEMBERS.test(calleeOf(parent));
    const lacksComma = node.name === 'TupleExpression' && node.lastChild?.prevSibling?.name !== ',';
    if (COLLECTION.test(parent.name)) addRow(node, node, `@${parent.from}`, ',');
    else if (!isArguments && parent.name !== 'ReturnStatement')
      outline.lists.push({ items: membersOf(node), afterLast: lacksComma ? ',' : undefined });
  }

  function addRow(node: SyntaxNode, cells: SyntaxNode, table: string, separator: string): void {
    outline.rows.push({ ...spanOf(node), cells: membersOf(cells), table, separator });
  }

  function noteString(node: SyntaxNode, parent: SyntaxNode): void {
    if (parent.name === 'ContinuedString' || parent.name === 'ExpressionStatement') return;
    const pieces = node.name === 'ContinuedString' ? childrenOf(node) : [node];
    const isFirst = node.prevSibling?.name === '(';
    const isPattern = /^f?r/i.test(text(node)) || (isFirst && /^re\./.test(calleeOf(parent)));
    const chars = pieces.flatMap((piece) => stringChars(source, piece));
    outline.literals.push({ ...spanOf(node), chars, dialect: isPattern ? 'extended' : undefined });
  }

  function isExitCode(parent: SyntaxNode): boolean {
    if (parent.name === 'ConditionalExpression' && parent.parent) return isExitCode(parent.parent);
    if (parent.name === 'AssignStatement') return /exit|block|deny|code|status/i.test(text(parent.firstChild));
    return parent.name === 'ReturnStatement' || /exit$/i.test(calleeOf(parent));
  }

  function calleeOf(node: SyntaxNode): string {
    return node.name === 'ArgList' ? text(node.prevSibling) : '';
  }
}

function stringChars(source: string, node: SyntaxNode): MappedChar[] {
  const [opening = '', prefix = '', quote = ''] = /^(\w*)("""|'''|.)/.exec(textOf(source, spanOf(node))) ?? [];
  const escapes = /r/i.test(prefix) ? undefined : /\\[ntr'"\\]/g;
  const holes = node.getChildren('FormatReplacement').map(spanOf);
  return between({ start: node.from + opening.length, end: node.to - quote.length }, holes).flatMap((span, index) => [
    ...charsOf(source, span, escapes),
    ...(holes[index] ? unknownAt(holes[index]) : []),
  ]);
}

// The grammar lets `not` reach over `and` and `or`, so their operands are told from the keywords alone.
function logicLists(source: string, whole: Span, connectives: SyntaxNode[]): List[] {
  const split = (span: Span, keyword: string): Span[] => {
    const cuts = connectives.filter(({ name }) => name === keyword).map(spanOf);
    return between(
      span,
      cuts.filter((cut) => contains(span, cut)),
    ).map((operand) => trimmed(source, operand));
  };
  const alternatives = split(whole, 'or');
  const conjunctions = alternatives.map((span) => ({ items: split(span, 'and'), conjunction: true }));
  return [{ items: alternatives }, ...conjunctions].filter(({ items }) => items.length > 1);
}

function connectivesIn(node: SyntaxNode): SyntaxNode[] {
  if (node.name === 'and' || node.name === 'or') return [node];
  return isOperation(node) ? childrenOf(node).flatMap(connectivesIn) : [];
}

function isTraced(node: SyntaxNode): boolean {
  return /Statement$|^elif$/.test(node.name) && !isPreamble(node) && !/^(Decorated|Scope)Statement$/.test(node.name);
}

function isOperation({ name }: SyntaxNode): boolean {
  return name === 'BinaryExpression' || name === 'UnaryExpression';
}

function isPreamble({ name, firstChild }: SyntaxNode): boolean {
  return name === 'ImportStatement' || (name === 'ExpressionStatement' && firstChild?.name === 'String');
}

function membersOf(node: SyntaxNode): Span[] {
  return childrenOf(node)
    .filter(({ name }) => /^[A-Z]/.test(name))
    .map(spanOf);
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children.filter(({ name }) => name !== 'Comment');
}

export function spanOf({ from, to }: SyntaxNode): Span {
  return { start: from, end: to };
}
