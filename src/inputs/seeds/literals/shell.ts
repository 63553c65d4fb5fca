import { posix } from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import type { Command, SyntaxNode, Word, WordPart } from 'unbash';
import { fromBasic, fromGlob, grepDialect } from '../../../support/patterns/dialect.ts';
import { syntaxNodes } from '../../../support/shell/walk.ts';
import { lineLiterals } from './data.ts';
import { quotedLiterals } from './quoted.ts';
import type { Literal } from './types.ts';

const SILENT = /^(echo|printf|exit|set|trap|read|date|tr|cut|head|tail|mktemp|source|\.|command|shopt)$/;
const INTERPRETER = /^(jq|g?awk|python[\d.]*|node|perl|ruby)$/;

type Spelling = (text: string) => string;
const asItIs: Spelling = (text) => text;

export function shellLiterals(source: string): Literal[] {
  return syntaxNodes(source).flatMap(literalsOf);
}

function literalsOf(node: SyntaxNode): Literal[] {
  switch (node.type) {
    case 'CaseItem':
      return node.pattern.map(glob);
    case 'TestBinary':
      if (node.operator === '=~') return [pattern(node.right, spelled(node.right, asItIs, escapeRegExp))];
      return node.operator.endsWith('=') ? [glob(node.right)] : [];
    case 'TestUnary':
      return [plain(node.operand)];
    case 'Assignment':
      return (node.value.type === 'Word' ? [node.value] : node.value.elements).map(plain);
    case 'For':
      return (node.wordlist ?? []).map(plain);
    case 'HereDoc':
      return (/["']/.test(node.body.text) ? quotedLiterals : lineLiterals)(node.body.text).map(from(node.body.pos));
    case 'Command':
      return argumentsOf(node);
    default:
      return [];
  }
}

function argumentsOf({ name, args }: Command): Literal[] {
  const program = posix.basename(name?.value ?? '');
  const words = args.filter((word) => word.type === 'Word');
  if (SILENT.test(program)) return [];
  if (/^([ef]?grep|rg)$/.test(program)) return grepPatterns(program, words);
  if (INTERPRETER.test(program)) return words.flatMap((word) => quotedLiterals(plain(word).text).map(from(word.pos)));
  if (/^(ba|z)?sh$/.test(program)) return words.flatMap((word) => shellLiterals(word.value).map(from(word.pos)));
  const isTest = program === '[' || program === 'test';
  return words.filter(({ text }) => (isTest ? !/^(-\w{1,2}|[!=\]]+)$/.test(text) : /^["']/.test(text))).map(plain);
}

function grepPatterns(program: string, words: Word[]): Literal[] {
  const isOption = (word: Word, index: number): boolean =>
    word.text.startsWith('-') && !/^(--|-\w*e)$/.test(words[index - 1]?.text ?? '');
  const options = words.filter(isOption).map(({ text }) => text);
  const operands = words.filter((word, index) => !isOption(word, index));
  const spell = { fixed: escapeRegExp, basic: fromBasic, extended: asItIs }[grepDialect(program, options)];
  const namesEach = options.some((option) => /^-\w*e$/.test(option));
  return operands.slice(0, namesEach ? undefined : 1).map((word) =>
    pattern(
      word,
      spelled(word, (text) => spell(text.replace(/\\(.)/g, '$1')), spell),
    ),
  );
}

function plain(word: Word): Literal {
  return { text: spelled(word, (text) => text.replace(/\\(.)/g, '$1'), asItIs), start: word.pos, end: word.end };
}

function glob(word: Word): Literal {
  return pattern(word, `^${spelled(word, fromGlob, escapeRegExp)}$`);
}

function pattern({ pos, end }: Word, text: string): Literal {
  return { text, isPattern: true, start: pos, end };
}

/** A word, with its bare and its quoted parts each spelled their own way. */
function spelled(word: Word, bare: Spelling, quoted: Spelling): string {
  const spell = (part: WordPart): string => {
    if (part.type === 'Literal' || part.type === 'Glob') return bare(part.text);
    if (part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted') return quoted(part.value);
    if (part.type === 'DoubleQuoted') {
      return part.parts.map((inner) => (inner.type === 'Literal' ? quoted(inner.value) : spell(inner))).join('');
    }
    if (part.type === 'ExtendedGlob') return `(?:${part.pattern.split('|').map(bare).join('|')})`;
    if (part.type === 'SimpleExpansion') return `\${${part.text.slice(1)}}`;
    return `\${${part.type === 'ParameterExpansion' ? part.parameter : ''}}`;
  };
  return word.parts ? word.parts.map(spell).join('') : bare(word.text);
}

function from(offset: number): (literal: Literal) => Literal {
  return (literal) => ({ ...literal, start: literal.start + offset, end: literal.end + offset });
}
