import type { Node } from '@babel/types';
import { isObject } from '../../../protocol/shapes.ts';
import { late } from '../../../support/system/late.ts';
import { quotedLiterals } from './quoted.ts';
import type { Literal } from './types.ts';

export function javascriptLiterals(source: string): Literal[] {
  try {
    const options = { sourceType: 'unambiguous', errorRecovery: true, attachComment: false } as const;
    return literalsIn(late('@babel/parser').parse(source, { ...options, plugins: ['typescript'] }).program, source);
  } catch {
    return quotedLiterals(source);
  }
}

function literalsIn(node: Node, source: string): Literal[] {
  const span = { start: node.start ?? 0, end: node.end ?? 0 };
  if (node.type === 'StringLiteral') return [{ text: node.value, ...span }];
  if (node.type === 'RegExpLiteral') return [{ text: node.pattern, isPattern: true, ...span }];
  if (node.type === 'ImportDeclaration' || node.type === 'TSLiteralType') return [];
  if (node.type === 'TemplateLiteral') {
    const isRaw = source.endsWith('String.raw', span.start);
    const texts = node.quasis.map(({ value }, index) => {
      const hole = node.expressions[index];
      const name = hole && `\${${source.slice(hole.start ?? 0, hole.end ?? 0).replace(/[{}]/g, '')}}`;
      return (isRaw ? value.raw : value.cooked) + (name ?? '');
    });
    return [{ text: texts.join(''), ...span }];
  }
  // A table such as `{ kubectl: ['delete'] }` keeps part of a command in its keys.
  if (node.type === 'ObjectProperty' && node.key.type === 'Identifier' && node.value.type === 'ArrayExpression') {
    return [{ text: node.key.name, start: span.start, end: node.key.end ?? 0 }, ...literalsIn(node.value, source)];
  }
  const children = Object.values(node).flat();
  return children.flatMap((child) => (isObject(child) && 'type' in child ? literalsIn(child as never, source) : []));
}
