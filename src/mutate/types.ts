import type { Script } from '../discover/types.ts';
import type { Edit } from '../support/text/spans.ts';

/** What a change does to the text that a script looks for: a guide to the inputs that may show it. */
export interface PatternDiff {
  /** Regular expressions, any of which may match. */
  before: string[];
  after: string[];
  samples(): string[];
}

export interface Mutation extends Edit {
  /** What was done, to follow "after". */
  change: string;
  patternDiff?: PatternDiff;
}

/** A mutation of one of a hook's files. */
export interface Mutant extends Mutation {
  in: Pick<Script, 'path' | 'file' | 'source'>;
}

/** Text by absolute path, to lay over a hook's files. */
export type Overlay = Record<string, string>;
