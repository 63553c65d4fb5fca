import type { Language } from '../discover/types.ts';
import { isObject } from '../protocol/shapes.ts';
import { isTooBigToParse } from '../support/shell/limits.ts';
import { syntaxNodes } from '../support/shell/walk.ts';
import { late } from '../support/system/late.ts';

/** Whether an offset of a source lies in a comment. */
export type InComment = (offset: number) => boolean;

/** The parts of a shell script in which `#` is a character like any other. */
const SHELL_TEXT = /^(Word|Literal|HereDoc\w+|\w+Quoted|LocaleString|Parameter\w+|Arithmetic\w+|\w*Glob)$/;

export function commentsOf(source: string, language: Language | 'yaml'): InComment {
  const readers = { shell, python, javascript, typescript: javascript, yaml, other };
  return readers[language](source);
}

/** The parser drops comments, so they are what its innermost node does not account for. */
function shell(source: string): InComment {
  if (isTooBigToParse(source)) return other(source);
  const nodes = syntaxNodes(source.replace(/^\uFEFF/, ' '));
  return (offset) => {
    const innermost = nodes.findLast(({ pos, end }) => pos <= offset && offset < end);
    return !SHELL_TEXT.test(innermost?.type ?? '');
  };
}

function python(source: string): InComment {
  const tree = late('@lezer/python').parser.parse(source.replace(/^\uFEFF/, ' '));
  return (offset) => tree.resolve(offset, 1).name === 'Comment';
}

function javascript(source: string): InComment {
  try {
    const options = { sourceType: 'unambiguous', errorRecovery: true } as const;
    const { comments } = late('@babel/parser').parse(source, { ...options, plugins: ['typescript', 'decorators'] });
    return (offset) => (comments ?? []).some(({ start = 0, end = 0 }) => start <= offset && offset < end);
  } catch {
    return other(source);
  }
}

function yaml(source: string): InComment {
  const { Parser } = late('yaml');
  const comments: { offset: number; source: string }[] = [];
  const collect = (token: unknown): void => {
    if (!isObject(token) && !Array.isArray(token)) return;
    if ('type' in token && token.type === 'comment') comments.push(token as (typeof comments)[number]);
    else Object.values(token).forEach(collect);
  };
  collect([...new Parser().parse(source)]);
  return (offset) =>
    comments.some((comment) => comment.offset <= offset && offset < comment.offset + comment.source.length);
}

/** Without a parser, only a line that starts as a comment is sure enough. */
function other(source: string): InComment {
  return (offset) => /^\s*(#|\/\/|\/\*|--)/.test(source.slice(source.lastIndexOf('\n', offset) + 1, offset + 2));
}
