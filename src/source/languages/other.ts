import type { Token } from '../outline.ts';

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

/** The strings and patterns of the languages that we have no parser for: near enough of Ruby, Perl, Go, PHP, jq and awk. */
export function quotedTokens(source: string): Token[] {
  const tokens: Token[] = [];
  for (const match of source.matchAll(TOKEN)) {
    const span = { start: match.index, end: match.index + match[0].length };
    const { prefix = '', long, short, regex, braced, words } = match.groups ?? {};
    const pattern = regex ?? braced;
    const text = long === undefined ? short && shortValue(short) : value(prefix, long);
    if (pattern) tokens.push({ text: pattern, isPattern: true, ...span });
    else if (words) tokens.push(...(words.match(/\S+/g) ?? []).map((word) => ({ text: word, ...span })));
    else if (text) tokens.push({ text, ...span });
  }
  return tokens;
}

function shortValue(token: string): string {
  const opening = token.search(/["'`]/);
  return value(token.endsWith('`') ? 'r' : token.slice(0, opening), token.slice(opening + 1, -1));
}

function value(prefix: string, body: string): string {
  return /r/i.test(prefix) ? body : body.replace(/\\(.)/g, (whole, letter) => ESCAPES[letter] ?? whole);
}
