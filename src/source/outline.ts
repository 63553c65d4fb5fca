import type { Span } from '../support/text/spans.ts';

/** One character of a string's value, and where the source spells it. */
export interface MappedChar extends Span {
  char: string;
}

export interface Literal extends Span {
  chars: MappedChar[];
  /** Where its use shows that it is a regular expression. `basic` is that of plain `grep`. */
  dialect?: 'basic' | 'extended';
}

export interface Branch {
  condition: Span;
  /** The condition's opposite, as source. Absent where flipping it is no small change. */
  negated?: string;
  taken: Span;
  /** The `else` part, or without one, what follows in the same body. */
  otherwise?: Span;
}

/** Alternatives, operands or members, any one of which can be left out. */
export interface List {
  items: Span[];
  /** All must hold, not just one. */
  conjunction?: boolean;
  /** What must follow an item that is left alone, as in a Python tuple. */
  afterLast?: string;
}

/** A call, or a member of a table, that may be one case of a test. */
export interface Row extends Span {
  cells: Span[];
  /** The same for rows that belong together. */
  table: string;
  /** What parts it from the next row, beside a new line. */
  separator: string;
}

export interface Name extends Span {
  name: string;
}

/** What `mutate` and `pin` need to know of a script, in terms that fit every language. */
export interface Outline {
  branches: Branch[];
  lists: List[];
  literals: Literal[];
  rows: Row[];
  /** Each `2` that may become the exit code. */
  refusals: Span[];
  /** Functions and variables, each with its whole definition. */
  definitions: Name[];
  /** Every use of a name, fields and environment variables included. */
  mentions: Name[];
  /** The first statement that is no import, directive or shell option. */
  firstStatement: number;
  /** The end of the last such statement before it. */
  preambleEnd?: number;
}

/** Undefined where the source does not parse. */
export type Outliner = (source: string) => Outline | undefined;
