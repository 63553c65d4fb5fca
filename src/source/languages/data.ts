import { late } from '../../support/system/late.ts';
import type { Token } from '../outline.ts';

/** The strings of a YAML or JSON file, or of a Markdown file's frontmatter. */
export function dataTokens(source: string): Token[] {
  const { isSeq, parseDocument, visit } = late('yaml');
  const tokens: Token[] = [];
  visit(parseDocument(source, { uniqueKeys: false }), {
    Scalar(key, { value, range }, path) {
      // A key says what is guarded only in front of a list: `kubectl: [delete, drain]`.
      const isLabel = key === 'key' && !isSeq((path.at(-1) as { value?: unknown }).value);
      if (typeof value === 'string' && range && !isLabel) tokens.push({ text: value, start: range[0], end: range[1] });
    },
  });
  return tokens;
}

/** A list with an entry on each line. */
export function lineTokens(source: string): Token[] {
  return [...source.matchAll(/^[^#\s].*/gm)].map(({ 0: line, index }) => ({
    text: line.trim(),
    start: index,
    end: index + line.length,
  }));
}
