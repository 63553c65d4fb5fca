import type { Comparison } from '../../../exec/trace/types.ts';
import type { RunResult } from '../../../exec/types.ts';

/** A test, and a run in which it failed. */
export interface Tested {
  test: Comparison;
  result: RunResult;
}

/** A mistake that a test seems to have. A run with what the test names has yet to show it. */
export interface Suspicion {
  cause: string;
  /** A pattern for the texts that the author had in mind. */
  meant: string;
  /** The test's text in the source, where the hook got another. */
  written?: string;
  /** The text that the author took the test's subject for. */
  subjectOf?(subject: string): string;
  /** Whether the test, as it was made on such a text, shows the mistake. Without this, it has to fail. */
  shows?(seen: Comparison, sent: RunResult): boolean;
  /** A sentence each. */
  why: string;
  fix: string;
}
