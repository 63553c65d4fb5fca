import { type Node, parseTree, stripComments } from 'jsonc-parser';
import { withLineEndsOf } from '../../support/text/line-ends.ts';
import { applyEdits, lineStart } from '../../support/text/spans.ts';
import { spacedJson } from '../blocks/literals.ts';

/**
 * JSON with more values in the list at `path`, one a line. What leads to the list is made where it is missing.
 * The parser's own `modify` would lay out again the values that are there.
 */
export function appended(source: string, path: string[], values: unknown[]): string {
  let holder = parseTree(source.replace(/^\uFEFF/, ' ')) as Node;
  const missing = [...path];
  for (let inner = memberOf(holder, missing[0]); inner; inner = memberOf(holder, missing[0])) {
    holder = inner;
    missing.shift();
  }
  const step = /^[ \t]+(?=")/m.exec(source)?.[0] ?? '  ';
  const indent = /^[ \t]*/.exec(source.slice(lineStart(source, holder.offset)))?.[0] ?? '';
  const items = values.map((value, index) => spacedJson(value) + (index < values.length - 1 ? ',' : ''));
  const lines = missing.reduceRight((inner, key, index) => {
    const [opening, closing] = index === missing.length - 1 ? '[]' : '{}';
    return [`${JSON.stringify(key)}: ${opening}`, ...inner.map((line) => step + line), `${closing}`];
  }, items);

  // The new lines go after all that the holder has, comments included.
  const closing = holder.offset + holder.length - 1;
  const end = source.slice(0, closing).trimEnd().length;
  const last = holder.children?.at(-1);
  const lastEnd = last ? last.offset + last.length : end;
  const comma = last && !stripComments(source.slice(lastEnd, closing)).includes(',') ? ',' : '';
  const text = `${lines.map((line) => `\n${indent}${step}${line}`).join('')}\n${indent}`;
  return applyEdits(source, [
    { start: lastEnd, end: lastEnd, text: comma },
    { start: end, end: closing, text: withLineEndsOf(source, text) },
  ]);
}

function memberOf({ type, children }: Node, key?: string): Node | undefined {
  return type === 'object' ? children?.find((member) => member.children?.[0]?.value === key)?.children?.[1] : undefined;
}
