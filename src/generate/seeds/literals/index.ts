import { dataLiterals, lineLiterals } from './data.ts';
import { javascriptLiterals } from './javascript.ts';
import { quotedLiterals } from './quoted.ts';
import { shellLiterals } from './shell.ts';
import type { Literal, Source } from './types.ts';

const READERS: Record<Source['language'], (source: string) => Literal[]> = {
  shell: shellLiterals,
  python: quotedLiterals,
  javascript: javascriptLiterals,
  typescript: javascriptLiterals,
  other: quotedLiterals,
  data: dataLiterals,
  lines: lineLiterals,
};

/** In the order of the source. A source that is nested too deeply to read has none. */
export function literalsOf({ text, language }: Source): Literal[] {
  try {
    return READERS[language](text).sort((one, other) => one.start - other.start);
  } catch (error) {
    if (error instanceof RangeError) return [];
    throw error;
  }
}
