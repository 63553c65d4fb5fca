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
  contrast?: PatternDiff;
}
