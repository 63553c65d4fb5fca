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
    return concatenated(
      READERS[language](text).sort((one, other) => one.start - other.start),
      text,
    );
  } catch (error) {
    if (error instanceof RangeError) return [];
    throw error;
  }
}

/** `"a" + NAME + "b"` is one text. */
function concatenated(literals: Literal[], source: string): Literal[] {
  const whole: Literal[] = [];
  for (const literal of literals) {
    const last = whole.at(-1);
    const glue = last && /^\s*\+\s*(?:([\w.]+)\s*\+\s*)?$/.exec(source.slice(last.end, literal.start));
    if (last && glue)
      Object.assign(last, { text: last.text + (glue[1] ? `\${${glue[1]}}` : '') + literal.text, end: literal.end });
    else whole.push({ ...literal });
  }
  return whole;
}
