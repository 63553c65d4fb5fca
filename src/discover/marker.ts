import { syntaxNodes } from '../shell/walk.ts';
import { late } from './late.ts';
import type { Language } from './types.ts';

export const MARKER = 'CLAUDE_HOOK_SELFTEST';

const HASH = /^[ \t]*# CLAUDE_HOOK_SELFTEST\b/gm;
const SLASHES = /^[ \t]*\/\/ CLAUDE_HOOK_SELFTEST\b/gm;
const ANY_COMMENT = /^[ \t]*(#|\/\/|--) CLAUDE_HOOK_SELFTEST\b/gm;

type Span = [start: number, end: number];

const READERS: Record<Language, { marker: RegExp; textSpans(source: string, upTo: number): Span[] }> = {
  shell: { marker: HASH, textSpans: shellText },
  python: { marker: HASH, textSpans: pythonText },
  javascript: { marker: SLASHES, textSpans: javascriptText },
  typescript: { marker: SLASHES, textSpans: javascriptText },
  other: { marker: ANY_COMMENT, textSpans: otherText },
};

/** The line of the self-test marker. One in a string or a heredoc is only text. */
export function markerLine(sourceWithBom: string, language: Language): number | undefined {
  if (!sourceWithBom.includes(MARKER)) return undefined;
  const source = sourceWithBom.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const { marker, textSpans } = READERS[language];
  const offsets = Array.from(source.matchAll(marker), ({ index }) => index);
  if (offsets.length === 0) return undefined;
  const spans = textSpans(source, offsets.at(-1) ?? 0).sort(([a], [b]) => b - a);
  let textEnd = 0;
  for (const offset of offsets) {
    while ((spans.at(-1)?.[0] ?? Number.POSITIVE_INFINITY) <= offset)
      textEnd = Math.max(textEnd, spans.pop()?.[1] ?? 0);
    if (offset >= textEnd) return source.slice(0, offset).split('\n').length;
  }
  return undefined;
}

// Each reader first looks whether a text could have begun at all: most markers stand in the header, and parsers are slow.
function shellText(source: string, upTo: number): Span[] {
  if (!/^[^#\n]*(['"]|<<)/m.test(source.slice(0, upTo))) return [];
  const quoted = ['HereDocBody', 'SingleQuoted', 'DoubleQuoted', 'AnsiCQuoted'];
  return syntaxNodes(source)
    .filter((node) => quoted.includes(node.type))
    .map((node) => [node.pos, node.end]);
}

function pythonText(source: string, upTo: number): Span[] {
  if (!/"""|'''/.test(source.slice(0, upTo))) return [];
  const spans: Span[] = [];
  late('@lezer/python')
    .parser.parse(source)
    .iterate({ enter: ({ name, from, to }) => void (name.endsWith('String') && spans.push([from, to])) });
  return spans;
}

function javascriptText(source: string, upTo: number): Span[] {
  if (!source.slice(0, upTo).includes('`')) return [];
  try {
    const options = { sourceType: 'unambiguous', errorRecovery: true, tokens: true } as const;
    const { tokens } = late('@babel/parser').parse(source, { ...options, plugins: ['typescript', 'decorators'] });
    return (tokens ?? []).filter(({ type }) => type.label === 'template').map(({ start, end }) => [start, end]);
  } catch {
    // A marked script that does not parse must still be run, so that its test fails.
    return [];
  }
}

const OTHER_TEXT = [
  /<<[<~-]?(['"]?)([A-Z_]+)\1[\s\S]*?(?:^[ \t]*\2\b|$(?![\s\S]))/,
  /^=(?:begin|pod|head\d)[\s\S]*?(?:^=(?:end|cut)|$(?![\s\S]))/,
  /^__(?:END|DATA)__$[\s\S]*/,
  /^[ \t]*(?:#|\/\/|--).*/,
  /"""[\s\S]*?"""|`[^`]*`|"[^"\n]*"|'[^'\n]*'/,
];

function otherText(source: string): Span[] {
  const pattern = new RegExp(OTHER_TEXT.map((text) => text.source).join('|'), 'gm');
  return Array.from(source.matchAll(pattern), ({ 0: text, index }) => [index + 1, index + text.length]);
}
