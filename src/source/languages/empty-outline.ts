import type { Span } from '../../support/text/spans.ts';
import type { Outline } from '../outline.ts';

/** An outline that knows only where the program proper begins, given its top-level statements. */
export function emptyOutline(source: string, statements: (Span & { preamble: boolean })[]): Outline {
  const first = statements.find(({ preamble }) => !preamble);
  const firstStatement = first?.start ?? source.length;
  return {
    branches: [],
    lists: [],
    literals: [],
    rows: [],
    exits: [],
    statements: [],
    arms: [],
    handlers: [],
    functions: [],
    definitions: [],
    mentions: [],
    firstStatement,
    preambleEnd: statements.findLast(({ start }) => start < firstStatement)?.end,
  };
}
