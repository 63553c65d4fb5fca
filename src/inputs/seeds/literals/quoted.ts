import { standsAlone } from '../../../support/text/comments.ts';
import type { Literal } from './types.ts';

const TOKEN = new RegExp(
  [
    String.raw`(?<=^|\s)(?:#|\/\/|--\s).*`,
    String.raw`(?<prefix>\b[rRfFbu]{1,2})?(?<quote>"""|''')(?<long>[\s\S]*?)\k<quote>`,
    String.raw`(?<short>(?:\b[rRfFbu]{1,2})?(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60[^\x60\n]*\x60))`,
    String.raw`(?:(?<=(?:^|[(,=~!&|{[]|\b(?:when|if|unless|and|or))\s{0,8})|\b(?:m|qr))\/(?<regex>(?![\s*])(?:\\.|[^/\\\n])+)\/`,
    String.raw`(?:%r|\bqr|\bm)\{(?<braced>.*)\}`,
    String.raw`(?:%w|\bqw)[[(](?<words>[^\])]*)[\])]`,
  ].join('|'),
  'gm',
);

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '\\': '\\', '"': '"', "'": "'" };

/** The literals of Python, and near enough of Ruby, Perl, Go, PHP, jq, awk and TOML. */
export function quotedLiterals(source: string): Literal[] {
  const literals: Literal[] = [];
  for (const match of source.matchAll(TOKEN)) {
    const span = { start: match.index, end: match.index + match[0].length };
    const { prefix = '', long, short, regex, braced, words } = match.groups ?? {};
    const pattern = regex ?? braced;
    const text = long === undefined ? short && shortValue(short) : value(prefix, long);
    const last = literals.at(-1);
    // Python joins strings that stand side by side, as long patterns are often written.
    const continues = last && /^(?:\s|#.*\n)*$/.test(source.slice(last.end, match.index));
    if (long !== undefined && standsAlone(source, match.index)) continue;
    if (pattern) literals.push({ text: pattern, isPattern: true, ...span });
    else if (words) literals.push(...(words.match(/\S+/g) ?? []).map((word) => ({ text: word, ...span })));
    else if (text && continues && !last.isPattern) Object.assign(last, { text: last.text + text, end: span.end });
    else if (text) literals.push({ text, ...span });
  }
  return literals;
}

function shortValue(token: string): string {
  const opening = token.search(/["'`]/);
  return value(token.endsWith('`') ? 'r' : token.slice(0, opening), token.slice(opening + 1, -1));
}

function value(prefix: string, body: string): string {
  const text = /r/i.test(prefix) ? body : body.replace(/\\(.)/g, (whole, letter) => ESCAPES[letter] ?? whole);
  if (!/f/i.test(prefix)) return text;
  return text.replace(/\{\{|\}\}|\{([^{}]*)\}/g, (whole, name) =>
    name === undefined ? whole.charAt(0) : `\${${name}}`,
  );
}
