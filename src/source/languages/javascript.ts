import type { ArrayExpression, ConditionalExpression, IfStatement, Node, Program } from '@babel/types';
import { late } from '../../support/system/late.ts';
import type { Span } from '../../support/text/spans.ts';
import { textOf } from '../../support/text/spans.ts';
import { charsOf, unknownAt } from '../mapped-text.ts';
import type { MappedChar, Outline } from '../outline.ts';
import { emptyOutline } from './empty-outline.ts';

const ESCAPES = /\\./g;

/** TypeScript too. */
export function outlineJavaScript(source: string): Outline | undefined {
  const program = programOf(source);
  if (!program) return undefined;
  const statements = [...program.directives, ...program.body];
  const outline = emptyOutline(
    source,
    statements.map((node) => ({ ...spanOf(node), preamble: /^(Directive|ImportDeclaration)$/.test(node.type) })),
  );
  walk(program, note);
  return outline;

  function text(node: Node): string {
    return textOf(source, spanOf(node));
  }

  function note(node: Node, parent: Node): void {
    const span = spanOf(node);
    if (isTraced(node, parent)) outline.statements.push({ start: span.start, end: span.start });
    if (/Function/.test(node.type)) outline.functions.push({ ...span, name: functionName(node, parent) });
    if (isPromiseHandler(node, parent)) outline.handlers.push(span);
    switch (node.type) {
      case 'SwitchCase':
        outline.arms.push(span);
        break;
      case 'CatchClause':
        outline.handlers.push(span);
        break;
      case 'IfStatement':
      case 'ConditionalExpression':
        noteBranch(node, parent);
        break;
      case 'LogicalExpression':
        if (parent.type === 'ExpressionStatement' && node.operator === '&&') {
          outline.branches.push({ condition: spanOf(node.left), taken: spanOf(node.right) });
        }
        if (node.operator === '??' || (parent.type === node.type && parent.operator === node.operator)) break;
        outline.lists.push({ items: operandsOf(node, node.operator), conjunction: node.operator === '&&' });
        break;
      case 'ArrayExpression':
        noteArray(node, parent);
        break;
      case 'RegExpLiteral': {
        const chars = charsOf(source, { start: span.start + 1, end: span.start + 1 + node.pattern.length });
        outline.literals.push({ ...span, chars, dialect: 'extended' });
        break;
      }
      case 'StringLiteral':
      case 'TemplateLiteral':
        outline.literals.push({ ...span, chars: stringChars(node, parent) });
        break;
      case 'CallExpression':
        if (parent.type === 'ExpressionStatement') addRow(node, node.arguments, text(node.callee), ';');
        noteExitCode(node.callee, node.arguments[0]);
        break;
      case 'ReturnStatement':
        noteExitCode(undefined, node.argument);
        break;
      case 'AssignmentExpression':
        noteExitCode(node.left, node.right);
        break;
      case 'VariableDeclarator':
        outline.definitions.push({ ...span, name: node.id.type === 'Identifier' ? node.id.name : '' });
        noteExitCode(node.id, node.init);
        break;
      case 'FunctionDeclaration':
        outline.definitions.push({ ...span, name: node.id?.name ?? '' });
        break;
      case 'Identifier':
        outline.mentions.push({ ...span, name: node.name });
    }
  }

  function noteBranch(node: IfStatement | ConditionalExpression, parent: Node): void {
    const { test, consequent, alternate } = node;
    outline.branches.push({
      condition: spanOf(test),
      negated: test.type === 'UnaryExpression' && test.operator === '!' ? text(test.argument) : `!(${text(test)})`,
      taken: spanOf(consequent),
      otherwise: alternate ? spanOf(alternate) : { start: spanOf(node).end, end: spanOf(parent).end },
    });
  }

  // An array inside another is a record, and one that is passed to a call is mostly an argument list.
  function noteArray(node: ArrayExpression, parent: Node): void {
    const members = node.elements.filter((member) => member !== null);
    if (parent.type === 'ArrayExpression') addRow(node, members, `@${parent.start}`, ',');
    else if (parent.type !== 'CallExpression') outline.lists.push({ items: members.map(spanOf) });
  }

  function addRow(node: Node, cells: Node[], table: string, separator: string): void {
    outline.rows.push({ ...spanOf(node), cells: cells.map(spanOf), table, separator });
  }

  function noteExitCode(receiver: Node | undefined, value: Node | null | undefined): void {
    if (receiver && !/exit|block|deny|code|status/i.test(text(receiver))) return;
    const values = value?.type === 'ConditionalExpression' ? [value.consequent, value.alternate] : [value];
    for (const code of values)
      if (code?.type === 'NumericLiteral') outline.exits.push({ ...spanOf(code), code: code.value });
  }

  function stringChars(node: Node, parent: Node): MappedChar[] {
    const { start, end } = spanOf(node);
    if (node.type !== 'TemplateLiteral') return charsOf(source, { start: start + 1, end: end - 1 }, ESCAPES);
    const escapes = parent.type === 'TaggedTemplateExpression' ? undefined : ESCAPES;
    return node.quasis.map(spanOf).flatMap((piece, index, pieces) => {
      const next = pieces[index + 1];
      return [...charsOf(source, piece, escapes), ...(next ? unknownAt({ start: piece.end, end: next.start }) : [])];
    });
  }
}

/** Visits each node before its children. Types are passed over. */
export function walk(node: Node, visit: (node: Node, parent: Node) => void, parent: Node = node): void {
  if (/^TS(\w+Declaration|Type\w+)$/.test(node.type)) return;
  visit(node, parent);
  for (const child of Object.values(node).flat()) if (typeof child?.type === 'string') walk(child, visit, node);
}

/** A statement that does something when it is reached, and that another can be put in front of. */
export function isTraced(node: Node, parent: Node): boolean {
  if (parent.type === 'LabeledStatement') return false;
  if (node.type === 'VariableDeclaration') return /^(Program|BlockStatement|SwitchCase)$/.test(parent.type);
  return node.type.endsWith('Statement') && !/^(Block|Empty)/.test(node.type);
}

function isPromiseHandler(node: Node, parent: Node): boolean {
  if (parent.type !== 'CallExpression' || node !== parent.arguments[0] || !('property' in parent.callee)) return false;
  return parent.callee.property.type === 'Identifier' && parent.callee.property.name === 'catch';
}

function functionName(node: Node, parent: Node): string {
  const id = node.type === 'FunctionDeclaration' ? node.id : parent.type === 'VariableDeclarator' && parent.id;
  return id && id.type === 'Identifier' ? id.name : '';
}

export function programOf(source: string): Program | undefined {
  try {
    return late('@babel/parser').parse(source, {
      sourceType: 'unambiguous',
      plugins: ['typescript'],
      allowReturnOutsideFunction: true,
      createParenthesizedExpressions: true,
      attachComment: false,
    }).program;
  } catch {
    return undefined;
  }
}

function operandsOf(node: Node, operator: string): Span[] {
  const isChain = node.type === 'LogicalExpression' && node.operator === operator;
  return isChain ? [...operandsOf(node.left, operator), spanOf(node.right)] : [spanOf(node)];
}

export function spanOf({ start, end }: Node): Span {
  return { start: start ?? 0, end: end ?? 0 };
}
