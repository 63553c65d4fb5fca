import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { JsonPath } from '../../protocol/types.ts';
import { syntaxWords } from '../../support/json/document.ts';

/** A wiring file's data, and where its parts stand. */
export interface Document {
  value: unknown;
  syntaxError?: { offset: number; cause: string };
  /** Lists of hooks that a later key of the same name hides. */
  hidden?: { path: JsonPath; offset: number }[];
  /** Of the value at `path` or its key, or else of the nearest thing around it that exists. */
  offsetOf(path: JsonPath, part: 'key' | 'value'): number;
}

export const MAX_NESTING = 200;

/** Reads strict JSON. Of broken JSON it keeps what can be made out, so that the hooks it meant to wire are known. */
export function jsonDocument(sourceWithBom: string): Document {
  const source = sourceWithBom.replace(/^\uFEFF/, ' ');
  const errors: ParseError[] = [];
  const tree = parseTree(source, errors, { disallowComments: true, allowEmptyContent: true });
  const [error] = errors;
  return {
    value: tree ? dataOf(tree) : {},
    syntaxError: error && describe(error, source),
    hidden: tree && hiddenHooks(tree, []),
    offsetOf: (path, part) => (tree ? offsetIn(tree, path, part) : 0),
  };
}

/** The part of a document at `within`, as a document of its own. */
export function partOf({ value, offsetOf }: Document, within: JsonPath): Document {
  const inner = within.reduce((outer, step) => (outer as Record<string, unknown> | undefined)?.[step], value);
  return { value: inner, offsetOf: (path, part) => offsetOf([...within, ...path], part) };
}

/** Parsers recurse, so depth is measured first. */
export function nestsTooDeep(source: string): boolean {
  let depth = 0;
  for (const [token] of source.replace(/\\./g, '').matchAll(/"[^"\n]*"|[[\]{}]/g)) {
    if (token === '[' || token === '{') depth++;
    else if (token.length === 1) depth = Math.max(0, depth - 1);
    if (depth > MAX_NESTING) return true;
  }
  return false;
}

function dataOf({ type, value, children = [] }: Node): unknown {
  if (type === 'array') return children.map(dataOf);
  if (type !== 'object') return value;
  return Object.fromEntries(
    children.flatMap(({ children: [key, item] = [] }) => (item ? [[key?.value, dataOf(item)]] : [])),
  );
}

function hiddenHooks({ type, children = [] }: Node, path: JsonPath): NonNullable<Document['hidden']> {
  if (type === 'array') return children.flatMap((item, index) => hiddenHooks(item, [...path, index]));
  const last = new Map(children.map((property) => [property.children?.[0]?.value, property]));
  return children.flatMap((property) => {
    const [key, item] = property.children ?? [];
    if (!key || !item?.children?.length || (path.length === 0 && key.value !== 'hooks')) return [];
    const inner = [...path, key.value];
    if (last.get(key.value) !== property) return [{ path: inner, offset: key.offset }];
    return inner.length < 3 ? hiddenHooks(item, inner) : [];
  });
}

function offsetIn(node: Node, [step, ...rest]: JsonPath, part: 'key' | 'value'): number {
  if (step === undefined) return node.offset;
  if (node.type === 'array') {
    const item = node.children?.[Number(step)];
    return item ? offsetIn(item, rest, part) : node.offset;
  }
  // Of two equal keys the last counts.
  const [key, item] = node.children?.findLast(({ children }) => children?.[0]?.value === step)?.children ?? [];
  if (!key || !item) return node.offset;
  return rest.length === 0 && part === 'key' ? key.offset : offsetIn(item, rest, part);
}

function describe({ error, offset }: ParseError, source: string): Document['syntaxError'] {
  if (source.includes('\0')) return { offset: 0, cause: 'it is binary, or not saved as UTF-8' };
  const before = source.slice(0, offset).trimEnd();
  if (before.endsWith(',') && /[}\]]/.test(source[offset] ?? '')) {
    return { offset: before.length - 1, cause: 'JSON allows no trailing comma' };
  }
  if (printParseErrorCode(error) === 'InvalidCommentToken') return { offset, cause: 'JSON allows no comments' };
  return { offset, cause: `it is not valid JSON (${syntaxWords(error)})` };
}
