import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type JSONVisitor,
  type ParseErrorCode,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import { readUtf8 } from '../system/read.ts';
import type { Place } from '../text/place.ts';
import { placesIn } from '../text/place.ts';
import { UserError } from '../user-error.ts';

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
  const text = readUtf8(path, file);
  return text === undefined ? undefined : parseDocument(text, file);
}

export function parseDocument(text: string, file: string): JsonDocument {
  const placeAt = placesIn({ file, source: text });
  checkSyntax(text, placeAt);
  const tree = parseTree(text, [], LENIENT);
  const placeOf = (path: JSONPath): Place => {
    const node = tree && findNodeAtLocation(tree, [...path]);
    if (!node && path.length > 0) return placeOf(path.slice(0, -1));
    const start = node?.parent?.type === 'property' ? node.parent : node;
    return placeAt(start?.offset ?? 0);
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

/** A parser's error in words, such as "comma expected". */
export function syntaxWords(code: ParseErrorCode): string {
  return printParseErrorCode(code)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
}

/** Stops at the first fault, before deep nesting can exhaust the stack. */
function checkSyntax(text: string, placeAt: (offset: number) => Place): void {
  const openKeys: Set<string>[] = [];
  const open = (offset: number): void => {
    if (openKeys.push(new Set()) > MAX_DEPTH)
      throw mistakeAt(placeAt(offset), `Nested deeper than the limit of ${MAX_DEPTH}.`);
  };
  const close = (): void => void openKeys.pop();
  const visitor: JSONVisitor = {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: close,
    onArrayEnd: close,
    onObjectProperty(key, offset) {
      if (openKeys.at(-1)?.has(key)) throw mistakeAt(placeAt(offset), `${JSON.stringify(key)} is given twice.`);
      openKeys.at(-1)?.add(key);
    },
    onError(code, offset) {
      const isConflict = /^(<{7}|={7})/.test(text.slice(offset, offset + 7));
      throw mistakeAt(
        placeAt(offset),
        `Not valid JSON: ${isConflict ? 'an unresolved merge conflict' : syntaxWords(code)}.`,
      );
    },
  };
  visit(text, visitor, LENIENT);
}
