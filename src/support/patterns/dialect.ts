import { escapeRegExp } from 'es-toolkit';

const POSIX_CLASSES: Record<string, string> = {
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  blank: ' \\t',
  digit: '0-9',
  graph: '!-~',
  lower: 'a-z',
  print: ' -~',
  punct: '!-/:-@',
  space: '\\s',
  upper: 'A-Z',
  word: '\\w',
  xdigit: '0-9a-fA-F',
};

const OUTSIDE_CLASSES: Record<string, string> = {
  '\\A': '^',
  '\\Z': '$',
  '\\z': '$',
  '\\<': '\\b',
  '\\>': '\\b',
  '\\h': '\\s',
  '\\K': '',
  '(?>': '(?:',
  '(?P<': '(?<',
};

const BRACKETS = String.raw`\[\^?\]?(?:\[:\w+:\]|\\[\s\S]|[^\]\\])*\]`;
const TOKEN = new RegExp(
  String.raw`\\[\s\S]|${BRACKETS}|\(\?(?:>|P<|P=\w+\)|#[^)]*\)|[aimsux-]+[:)])|[*+?}]\+|\{,|#.*|\s+`,
  'g',
);

/** A pattern of Python, PCRE, Ruby, Go or extended POSIX syntax, as JavaScript reads it. Flags are dropped. */
export function fromAnyDialect(pattern: string): string {
  const verbose = /^\s*\(\?[a-z]*x|\n[ \t]/.test(pattern);
  return pattern.replace(TOKEN, (token) => translate(token, verbose));
}

/** Basic POSIX syntax, as plain `grep` and `sed` take it, in extended syntax. */
export function fromBasic(pattern: string): string {
  return pattern.replace(new RegExp(String.raw`${BRACKETS}|\\[\s\S]|[|+?(){}]`, 'g'), (token) => {
    if (token.length === 1) return `\\${token}`;
    return /^\\[|+?(){}]$/.test(token) ? token.slice(1) : token;
  });
}

/** How a call of grep, or of one of its relatives, reads its patterns. */
export function grepDialect(program: string, options: string[]): 'fixed' | 'basic' | 'extended' {
  const has = (sign: RegExp): boolean => [program, ...options].some((word) => sign.test(word));
  if (has(/^(fgrep|-\w*F|--fixed)/)) return 'fixed';
  return has(/^(egrep|rg|-\w*[EP]|--ext|--perl)/) ? 'extended' : 'basic';
}

/** A glob as a pattern, not anchored. */
export function fromGlob(glob: string): string {
  return glob.replace(/\*\*\/|\*+|\?|\[!?\]?(?:\[:\w+:\]|[^\]])*\]|\{[^{}]*,[^{}]*\}|\\?[\s\S]/g, (token) => {
    if (token === '**/') return '(?:.*/)?';
    if (token.startsWith('*')) return '.*';
    if (token === '?') return '.';
    if (/^\[.+\]$/s.test(token)) return token.replace('[!', '[^');
    if (/^\{.+\}$/s.test(token)) return `(?:${token.slice(1, -1).split(',').map(fromGlob).join('|')})`;
    return escapeRegExp(token.slice(-1));
  });
}

function translate(token: string, verbose: boolean): string {
  if (token.startsWith('[')) {
    const named = token.replace(/\[:(\w+):\]/g, (_, name) => POSIX_CLASSES[name] ?? '');
    return named.replace(/^(\[\^?)\](?=.)/, '$1\\]');
  }
  if (token.startsWith('#')) return verbose ? '' : `#${fromAnyDialect(token.slice(1))}`;
  if (/^\s/.test(token)) return verbose ? '' : token;
  if (token in OUTSIDE_CLASSES) return OUTSIDE_CLASSES[token] ?? '';
  if (token.startsWith('(?P=')) return `\\k<${token.slice(4, -1)}>`;
  if (token.startsWith('(?')) return token.endsWith(':') ? '(?:' : '';
  if (token === '{,') return '{0,';
  return /^[*+?}]\+$/.test(token) ? token.charAt(0) : token;
}
