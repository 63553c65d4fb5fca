import { escapeRegExp } from 'es-toolkit';
import { valueAt } from '../../support/json/values.ts';
import { fromAnyDialect } from '../../support/patterns/dialect.ts';
import { matches } from '../../support/patterns/match.ts';
import type { Test } from './comparisons.ts';

/** The options of jq that take values, and how many. */
const VALUES: Record<string, number> = { '--arg': 2, '--argjson': 2, '--slurpfile': 2, '--rawfile': 2, '--indent': 1 };
const STRING = String.raw`"(?:\\.|[^"\\])*"`;
/** A test of a string, a string, or a path of keys. jq's own language is not traced, so its filter is only scanned. */
const TOKEN = new RegExp(
  String.raw`([=!]= *|\b(?:test|match|startswith|endswith|contains|index)\( *)?(${STRING})|(?<![\w\])$])(\.[A-Za-z_][\w-]*\??(?:\.[\w-]+\??)*|\.\d+-[\w.-]+)`,
  'g',
);
/** A key in brackets, or one that is asked for. It is read as the next step of the path before it. */
const LOOKUP = /(?:(?<=\w)\[|\.\[|(?: *\| *)?\bhas\()(?:\$(\w+)|"([\w-]+)")[\])]/g;

export function jqCall(args: string[]): { filter: string; files: string[]; hasInput: boolean } {
  const operands: string[] = [];
  const given = new Map<string | undefined, string | undefined>();
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (word === '--arg') given.set(args[index + 1], args[index + 2]);
    if (word.startsWith('-')) index += VALUES[word] ?? 0;
    else operands.push(word);
  }
  const [written = '.', ...files] = operands;
  const filter = written.replace(LOOKUP, (whole, name, key = given.get(name)) => (key ? `.${key}` : whole));
  return { filter, files, hasInput: !args.some((word) => /^(-[a-zA-Z]*n[a-zA-Z]*|--null-input)$/.test(word)) };
}

/** The keys that a filter reads, and the tests that it makes. Each test is taken to be of the path before it. */
export function scanFilter(filter: string, input: unknown): { paths: string[][]; tests: Test[] } {
  const paths: string[][] = [];
  const tests: Test[] = [];
  for (const { 1: operator, 2: string = '', 3: path, index } of filter.matchAll(TOKEN)) {
    // JSON of our making needs a member where the filter goes through them. A payload has its own.
    const member = path && input === undefined && filter.startsWith('[]', index + path.length) ? ['0'] : [];
    if (path) paths.push([...path.replaceAll('?', '').split('.').slice(1), ...member]);
    if (!operator) continue;
    const written = string.slice(1, -1).replace(/\\(["\\/])/g, '$1');
    const pattern = patternFor(operator, written);
    const value = valueAt(input, paths.at(-1) ?? []);
    const subject = typeof value === 'string' ? value : undefined;
    tests.push({ pattern, written, subject, result: subject === undefined ? undefined : matches(pattern, subject) });
  }
  return { paths, tests };
}

function patternFor(operator: string, text: string): string {
  if (/^(test|match)/.test(operator)) return fromAnyDialect(text);
  return `${/^(.=|starts)/.test(operator) ? '^' : ''}${escapeRegExp(text)}${/^(.=|ends)/.test(operator) ? '$' : ''}`;
}
