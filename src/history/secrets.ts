import { isObject } from '../protocol/shapes.ts';

const HIDDEN = '[hidden]';

const NAME = String.raw`(?:secret|token|pass(?:word|wd|phrase)?|pwd|key|credentials?|auth(?:orization)?|cookie)(?![a-z])[\w-]{0,40}`;
const VALUE = String.raw`(?:\\?"[^"\n]*"?|'[^'\n]*'?|[^\s"'&;|]+)`;
/** A value this short would be found in words that have nothing to do with it. */
const SHORTEST_REPEATED = 4;
const LONGEST_SEARCHED = 2 ** 20;
const MOST_REPEATED = 200;

/** In each, the last group is the secret, and it ends the match. */
const PATTERNS = [
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[\s\S]*)/g,
  /:\/\/[^\s/:@]{0,200}:([^\s/]{1,500})(?=@)/g,
  /\b(?:Bearer|Basic|(?<=: ?)token) +([^\s"']{4,})/gi,
  /cookie: *([^"'\n]+)/gi,
  new RegExp(String.raw`${NAME}\\?["']? ?[=:] ?(?!Bearer |Basic |token )(${VALUE})`, 'gi'),
  new RegExp(String.raw`(?:--[\w-]{0,40}?|\b[a-z]{1,20}_|:_)${NAME} +(?!-)(${VALUE})`, 'gi'),
  new RegExp(String.raw`\b(?:password|identified by) +(?=["'])(${VALUE})`, 'gi'),
  /(?:\s-u|--user)[ =]?["']?[^\s:]{0,200}:([^\s"']+)/g,
  new RegExp(String.raw`\b(?:mysql\w{0,9}|mariadb|mongo\w{0,9}|sshpass|login)\b[^\n|;&]{0,200}? -p ?(${VALUE})`, 'g'),
  new RegExp(
    String.raw`\b(?:redis-cli\b[^\n|;&]{0,200}? -a|secret set\b[^\n|;&]{0,200}? (?:-b|--body)) ?(${VALUE})`,
    'g',
  ),
  new RegExp(String.raw`\b(?:echo|printf) +(${VALUE})(?= ?\|[^\n|]{0,200}?(?:password-stdin|with-token|sudo -S))`, 'g'),
  /\b((?:gh[pousr]_|github_pat_|glpat-|[sr]k[-_]|xox[a-z]-|npm_(?!config)|pypi-|hf_|AIza|A[KS]IA|eyJ)[\w.-]{12,})/g,
  /hooks\.slack\.com\/services\/([\w/]+)/g,
];
/** Long enough for a key of no known form. */
const LONG_WORD = /[\w+/=-]{20,}/g;

export function withoutSecrets(text: string): string {
  const hide = (found: string, secret: string): string => found.slice(0, -secret.length) + HIDDEN;
  const named = PATTERNS.reduce((rest, pattern) => rest.replace(pattern, hide), text);
  return named.replace(LONG_WORD, (word) => (looksRandom(word) ? HIDDEN : word));
}

/** A guard may repeat a secret of its input without the name or option that gives it away. */
export function withoutSecretsOf(input: unknown, words: string): string {
  const text = linesIn(input).join('\n').slice(0, LONGEST_SEARCHED);
  const secrets = PATTERNS.flatMap((pattern) => Array.from(text.matchAll(pattern), ([, secret = '']) => secret));
  const repeated = secrets
    .map((secret) => secret.replace(/^\\?["']|\\?["']$/g, ''))
    .filter((secret) => secret.length >= SHORTEST_REPEATED && words.includes(secret))
    .slice(0, MOST_REPEATED)
    .sort((one, other) => other.length - one.length);
  return withoutSecrets(repeated.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), words));
}

function linesIn(value: unknown, key = ''): string[] {
  if (typeof value === 'string') return [`${key}: ${value}`];
  if (!isObject(value) && !Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([name, inner]) => linesIn(inner, name));
}

/** Paths and names keep to one kind of character for a while. Keys do not. */
function looksRandom(word: string): boolean {
  const longest = Math.max(...word.split(/[/_=-]/).map((part) => part.length));
  const changes = word.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g)?.length ?? 0;
  return longest >= 12 && /\d/.test(word) && changes >= word.length / 5;
}
