import type { ParsedScript, Word, WordPart } from 'unbash';

/** Thrown where the client's reading of shell gives up. */
export class TooComplex extends Error {}

/** Stands for text that only running would tell. */
export const UNKNOWN = '\0';

/** What the client knows of the variables so far. It gives up on one that is set to `undefined`. */
export type Variables = Map<string, string | undefined>;

export interface WordReader {
  variables: Variables;
  /** Called for each command substitution. */
  visit(script: ParsedScript | undefined): void;
}

/** Unknown, but taken for harmless inside a longer string. */
const SYSTEM_VARIABLE = /^(PWD|OLDPWD|PATH|USER|LOGNAME|SHELL|TMPDIR|HOSTNAME|UID|[?$!#0-])$/;
const QUOTED_HEREDOC = /^\$\(cat <<-?(['"])\w+\1\n/;

/** A word's text. It is `UNKNOWN` alone where the word could turn into any arguments at all. */
export function seenWord(word: Word, reader: WordReader): string {
  const { parts } = word;
  if (!parts) return word.value === '$' ? giveUp() : word.value;
  const [only] = parts;
  if (parts.length === 1 && only?.type === 'SimpleExpansion' && !isKnown(only.text.slice(1), reader)) return UNKNOWN;
  const text = parts.map((part) => seenPart(part, reader)).join('');
  return parts.some(({ type }) => type === 'CommandExpansion') || /^\0+$/.test(text) ? UNKNOWN : text;
}

export function giveUp(): never {
  throw new TooComplex();
}

function seenPart(part: WordPart, reader: WordReader): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'Glob':
      return part.value;
    case 'DoubleQuoted':
      return part.parts.map((child) => seenInQuotes(child, part.parts.length === 1, reader)).join('');
    case 'SimpleExpansion': {
      const value = variableText(part.text.slice(1), reader);
      return /^[^\s\0*?[]+$/.test(value) ? value : giveUp();
    }
    case 'CommandExpansion':
      reader.visit(part.script);
      return UNKNOWN;
    case 'ArithmeticExpansion':
      return /^[$()\d\s+*/%-]+$/.test(part.text) ? part.text : giveUp();
    default:
      return giveUp();
  }
}

function seenInQuotes(part: WordPart, alone: boolean, reader: WordReader): string {
  if (part.type === 'ArithmeticExpansion') return giveUp();
  if (part.type === 'CommandExpansion' && QUOTED_HEREDOC.test(part.text)) return ' ';
  if (part.type !== 'SimpleExpansion') return seenPart(part, reader);
  const value = variableText(part.text.slice(1), reader);
  return alone && value === UNKNOWN ? giveUp() : value;
}

function isKnown(name: string, { variables }: WordReader): boolean {
  return name === 'HOME' || variables.has(name);
}

function variableText(name: string, { variables }: WordReader): string {
  if (variables.has(name)) return variables.get(name) ?? giveUp();
  if (name === 'HOME') return '$HOME';
  return SYSTEM_VARIABLE.test(name) ? UNKNOWN : giveUp();
}
