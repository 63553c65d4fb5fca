import { isDeepStrictEqual } from 'node:util';
import { type Document, isCollection, isMap, isNode, isSeq, parse, parseDocument, stringify } from 'yaml';
import { withLineEndsOf } from '../support/text/line-ends.ts';
import { UserError } from '../support/user-error.ts';
import { insertLines } from './edit-file.ts';

const UNFOLDED = { lineWidth: 0 };

/** Adds an array's items, or an object's keys, to the collection at `path`. Every line that is there stays as it is. */
export function addToYaml(text: string, path: string[], addition: object): string {
  const document = readYaml(text);
  const depth = path.findIndex((_, index) => document.getIn(path.slice(0, index + 1)) == null);
  const existing = depth === -1 ? path : path.slice(0, depth);
  const missing = path.slice(existing.length).reduceRight((inner, key) => ({ [key]: inner }), addition);
  const spliced = splice(text, document.getIn(existing, true), missing);

  extend(document, existing, missing);
  const check = parseDocument(spliced);
  if (check.errors.length === 0 && isDeepStrictEqual(check.toJS(), document.toJS())) return spliced;
  // There is no line to add to `[]` or to an empty key. Printing the document anew keeps its comments, if not its spacing.
  return withLineEndsOf(text, document.toString(UNFOLDED));
}

function readYaml(text: string): Document {
  try {
    parse(text, { logLevel: 'error' });
  } catch (error) {
    throw new UserError(`It is not valid YAML: ${(error as Error).message.replace(/:?\n[\s\S]*/, '')}.`);
  }
  return parseDocument(text);
}

function splice(text: string, parent: unknown, addition: object): string {
  const [start, end] = (isCollection(parent) && parent.range) || [0, text.length];
  const indent = /[ ]*$/.exec(text.slice(0, start))?.[0] ?? '';
  const lineEnd = text.indexOf('\n', end - 1);
  const lines = stringify(addition, UNFOLDED).replace(/^(?=.)/gm, indent);
  return insertLines(text, lineEnd === -1 ? text.length : lineEnd + 1, lines);
}

function extend(document: Document, path: string[], addition: object): void {
  if (document.toJS() === null) document.contents = document.createNode({});
  const parent = document.getIn(path, true);
  if (Array.isArray(addition) && isSeq(parent)) {
    for (const item of addition) parent.add(document.createNode(item));
  } else if (!Array.isArray(addition) && isMap(parent) && !parent.has('<<')) {
    for (const [key, value] of Object.entries(addition)) {
      const old = parent.get(key, true);
      if (parent.get(key) != null) throw new UserError(`It has another "${key}" already.`);
      parent.set(key, Object.assign(document.createNode(value), isNode(old) && { commentBefore: old.comment }));
    }
  } else {
    throw new UserError(`Its ${path.join('.') || 'top level'} is not of the usual shape.`);
  }
  parent.flow = false;
}
