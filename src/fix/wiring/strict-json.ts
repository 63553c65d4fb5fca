import { visit } from 'jsonc-parser';
import type { WiringFile } from '../../discover/types.ts';
import { type Edit, lineStart, type Span, textOf } from '../../support/text/spans.ts';
import {
  indentAt,
  indentStep,
  insertion,
  lineEnd,
  replacement,
  separatorAt,
  startsLine,
  withSpaceBefore,
} from '../layout.ts';
import { NotEditable } from './editor.ts';
import { treeOf } from './tree.ts';

const COMMENTS = '//';

export function withoutTrailingCommas(source: string): Edit[] {
  const edits: Edit[] = [];
  let comma: number | undefined;
  const onValue = (): void => {
    comma = undefined;
  };
  const onEnd = (): void => {
    if (comma !== undefined) edits.push({ start: comma, end: comma + 1, text: '' });
    onValue();
  };
  visit(source, {
    onSeparator: (mark, offset) => {
      comma = mark === ',' ? offset : undefined;
    },
    onLiteralValue: onValue,
    onObjectBegin: onValue,
    onArrayBegin: onValue,
    onObjectEnd: onEnd,
    onArrayEnd: onEnd,
  });
  return edits;
}

/** Moves their words to a key at the top, the one place where the client takes a key that it does not know. */
export function commentsAsKey(file: WiringFile): Edit[] {
  const { source } = file;
  const { entries = [] } = treeOf(file) ?? {};
  const [first] = entries;
  if (!first || entries.some(({ name }) => name === COMMENTS)) throw new NotEditable();
  const comments: Span[] = [];
  visit(source, { onComment: (start, length) => void comments.push({ start, end: start + length }) });

  const lines = comments
    .flatMap((comment) =>
      textOf(source, comment)
        .replace(/^\/[/*]|\*\/$/g, '')
        .split('\n'),
    )
    .flatMap((line) => line.replace(/^\s*\*/, '').trim() || [])
    .map((line) => JSON.stringify(line));
  const indent = `\n${indentAt(source, first.start)}`;
  const list = `[${lines.map((line) => indent + indentStep(source) + line).join(',')}${indent}]`;
  const key = `"${COMMENTS}": ${lines.length === 1 ? lines[0] : list}${separatorAt(source, first)}`;
  return [...comments.map((comment) => replacement(withItsSpace(source, comment), '')), insertion(first.start, key)];
}

function withItsSpace(source: string, comment: Span): Span {
  const end = lineEnd(source, comment.end);
  const hasOwnLines = startsLine(source, comment.start) && source.slice(comment.end, end).trim() === '';
  if (hasOwnLines) return { start: lineStart(source, comment.start), end };
  return startsLine(source, comment.start) ? comment : withSpaceBefore(source, comment);
}
