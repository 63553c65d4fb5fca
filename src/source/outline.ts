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

/** The parts of a script, in terms that fit every language. */
export interface Outline {
  branches: Branch[];
  lists: List[];
  literals: Literal[];
  rows: Row[];
  /** Each number that may become the exit code. */
  exits: (Span & { code: number })[];
  /** What a trace counts as run. Of one that holds others, only the start. */
  statements: Span[];
  /** Each arm of a `case` or `switch`, with its patterns. */
  arms: Span[];
  /** The blocks that run only after an exception. */
  handlers: Span[];
  /** Each function, with its whole definition. */
  functions: Name[];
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

/** A string or a pattern that stands in a file, without its quotes. */
export interface Token extends Span {
  text: string;
  /** Known to be a regular expression. Any other may still be one. */
  isPattern?: boolean;
}
