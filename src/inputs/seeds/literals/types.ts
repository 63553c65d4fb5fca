import type { Language } from '../../../discover/types.ts';

/** Text that says what a hook looks for: a script, a command string or a rule file. */
export interface Source {
  text: string;
  language: Language | 'data' | 'lines';
}

/** A string or a pattern in a source. `${NAME}` in its text stands for a value from elsewhere. */
export interface Literal {
  text: string;
  /** Known to be a regular expression. Any other literal may still be one. */
  isPattern?: boolean;
  start: number;
  end: number;
}
