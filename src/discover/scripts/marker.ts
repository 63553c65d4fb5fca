import { anyOf } from '../../support/patterns/any-of.ts';
import { isTooBigToParse } from '../../support/shell/limits.ts';
import { syntaxNodes } from '../../support/shell/walk.ts';
import { late } from '../../support/system/late.ts';
import { PYTHON_TEXT } from '../../support/text/comments.ts';
import type { Language } from '../types.ts';

export const SELFTEST_VARIABLE = 'CLAUDE_HOOK_SELFTEST';

const HASH = /^[ \t]*# CLAUDE_HOOK_SELFTEST\b/gm;
const SLASHES = /^[ \t]*\/\/ CLAUDE_HOOK_SELFTEST\b/gm;
const ANY_COMMENT = /^[ \t]*(#|\/\/|--) CLAUDE_HOOK_SELFTEST\b/gm;

const OTHER_TEXT = anyOf([
  /<<[<~-]?(['"]?)([A-Z_]+)\1[\s\S]*?(?:^[ \t]*\2\b|$(?![\s\S]))/,
  /^=(?:begin|pod|head\d)[\s\S]*?(?:^=(?:end|cut)|$(?![\s\S]))/,
  /^__(?:END|DATA)__$[\s\S]*/,
  /^[ \t]*(?:#|\/\/|--).*/,
  /"""[\s\S]*?"""|`[^`]*`|"[^"\n]*"|'[^'\n]*'/,
]);

type Span = [start: number, end: number];

interface Reader {
  marker: RegExp;
  /** Without this before it, a marker cannot lie in a text. Most stand in the header, and parsers are slow to load. */
  opensText: RegExp;
  textSpans(source: string): Span[];
}

const JAVASCRIPT = { marker: SLASHES, opensText: /^(?![ \t]*(\/\/|\/?\*)).*`/m, textSpans: javascriptText };
const READERS: Record<Language, Reader> = {
  shell: { marker: HASH, opensText: /^(?!#).*(['"]|<<)/m, textSpans: shellText },
  python: { marker: HASH, opensText: /"""|'''/, textSpans: spansOf(PYTHON_TEXT) },
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  other: { marker: ANY_COMMENT, opensText: /^/, textSpans: spansOf(OTHER_TEXT) },
};

/** The line of the self-test marker. One in a string or a heredoc is only text. */
export function markerLine(sourceAsSaved: string, language: Language): number | undefined {
  if (!sourceAsSaved.includes(SELFTEST_VARIABLE)) return undefined;
  const source = sourceAsSaved.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const offset = markerOffset(source, READERS[language]);
  return offset === undefined ? undefined : source.slice(0, offset).split('\n').length;
}

function markerOffset(source: string, { marker, opensText, textSpans }: Reader): number | undefined {
  const offsets = Array.from(source.matchAll(marker), ({ index }) => index);
  const [first] = offsets;
  if (first === undefined || !opensText.test(source.slice(0, first))) return first;
  if (isTooBigToParse(source)) return undefined;
  const isText = new Uint8Array(source.length);
  for (const [start, end] of textSpans(source)) isText.fill(1, start, end);
  return offsets.find((offset) => !isText[offset]);
}

function shellText(source: string): Span[] {
  const quoted = ['HereDocBody', 'SingleQuoted', 'DoubleQuoted', 'AnsiCQuoted'];
  return syntaxNodes(source)
    .filter((node) => quoted.includes(node.type))
    .map((node) => [node.pos, node.end]);
}

function javascriptText(source: string): Span[] {
  try {
    const options = { sourceType: 'unambiguous', errorRecovery: true, tokens: true } as const;
    const { tokens } = late('@babel/parser').parse(source, { ...options, plugins: ['typescript', 'decorators'] });
    return (tokens ?? []).filter(({ type }) => type.label === 'template').map(({ start, end }) => [start, end]);
  } catch {
    // A marked script that does not parse must still be run, so that its test fails.
    return [];
  }
}

function spansOf(pattern: RegExp): Reader['textSpans'] {
  // A comment is matched only so that a quote in it opens nothing. Its first character stays free to be a marker.
  return (source) => Array.from(source.matchAll(pattern), ({ 0: text, index }) => [index + 1, index + text.length]);
}
