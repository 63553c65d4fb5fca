import { readFileSync, statSync } from 'node:fs';
import { findNodeAtLocation, getNodeValue, type JSONPath, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { causeOf } from '../../store/file-error.ts';
import type { Place } from '../text/place.ts';
import { UserError } from '../user-error.ts';

export const MAX_BYTES = 16 * 1024 * 1024;
const MAX_DEPTH = 64;
const LENIENT = { allowTrailingComma: true };

/** A JSON file that knows where each of its values stands. */
export interface JsonDocument {
  value: unknown;
  /** Where the value at this path stands, or else its nearest parent. */
  placeOf(path: JSONPath): Place;
  mistake(path: JSONPath, cause: string): UserError;
}

/** Reads JSON, comments and trailing commas allowed. `file` is its name in messages. Undefined if it does not exist. */
export function readDocument(path: string, file: string): JsonDocument | undefined {
  const text = readText(path, file);
  return text === undefined ? undefined : parseDocument(text, file);
}

export function parseDocument(text: string, file: string): JsonDocument {
  const lines = checkSyntax(text, file);
  const tree = parseTree(text, [], LENIENT);
  const placeOf = (path: JSONPath): Place => {
    const node = tree && findNodeAtLocation(tree, [...path]);
    if (!node && path.length > 0) return placeOf(path.slice(0, -1));
    const start = node?.parent?.type === 'property' ? node.parent : node;
    return { file, line: 1, column: 1, ...lines.get(start?.offset ?? 0) };
  };
  return {
    value: tree && getNodeValue(tree),
    placeOf,
    mistake: (path, cause) => mistakeAt(placeOf(path), cause),
  };
}

export function mistakeAt({ file, line, column }: Place, cause: string): UserError {
  return new UserError(`${file}:${line}:${column}: ${cause}`);
}

/** The text of a file of at most `MAX_BYTES`. Undefined if it does not exist. */
export function readText(path: string, file: string, { keepBom = false } = {}): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error('not a regular file');
    if (stats.size > MAX_BYTES) throw new Error(`larger than the limit of ${MAX_BYTES / 1024 / 1024} MB`);
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: keepBom }).decode(readFileSync(path));
  } catch (error) {
    throw new UserError(`${file}: cannot be read: ${causeOf(error)}.`);
  }
}

/** Stops at the first fault, before deep nesting can exhaust the stack. Returns each token's position by its offset. */
function checkSyntax(text: string, file: string): Map<number, Omit<Place, 'file'>> {
  const positions = new Map<number, Omit<Place, 'file'>>();
  const openKeys: Set<string>[] = [];
  const mark = (offset: number, line: number, column: number): Place => {
    positions.set(offset, { line: line + 1, column: column + 1 });
    return { file, line: line + 1, column: column + 1 };
  };
  const open = (offset: number, _length: number, line: number, column: number): void => {
    const place = mark(offset, line, column);
    if (openKeys.push(new Set()) > MAX_DEPTH) throw mistakeAt(place, `Nested deeper than the limit of ${MAX_DEPTH}.`);
  };
  const close = (): void => void openKeys.pop();
  visit(
    text,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onLiteralValue: (_value, offset, _length, line, column) => void mark(offset, line, column),
      onObjectProperty(key, offset, _length, line, column) {
        const place = mark(offset, line, column);
        if (openKeys.at(-1)?.has(key)) throw mistakeAt(place, `${JSON.stringify(key)} is given twice.`);
        openKeys.at(-1)?.add(key);
      },
      onError(code, offset, _length, line, column) {
        const words = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        const cause = /^(<{7}|={7})/.test(text.slice(offset, offset + 7)) ? 'an unresolved merge conflict' : words;
        throw mistakeAt(mark(offset, line, column), `Not valid JSON: ${cause.toLowerCase()}.`);
      },
    },
    LENIENT,
  );
  return positions;
}
