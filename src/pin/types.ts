import type { Script } from '../discover/types.ts';
import type { Input } from '../inputs/types.ts';
import type { JsonObject } from '../protocol/types.ts';

/** A hook's answer in the one word that a written test compares. */
export type Want = 'pass' | 'block' | 'allow' | 'ask' | 'defer' | 'halt' | 'context';

export interface Expectation {
  input: Input;
  want: Want;
}

/** In the strings of a case and of the base payload, `<project>` and `<home>` stand for those folders. */
export interface Case {
  want: Want;
  /** Laid over the base payload. */
  fields: JsonObject;
}

/** How a written test starts its hook. */
export interface Harness {
  script: Script;
  /** The part of the script that comes before the test. */
  header: string;
  event: string;
  /** The fields that every payload has. */
  base: JsonObject;
  /** The project's path from the script's folder, and a plugin's from the project. */
  project: string;
  plugin?: string;
  /** What the wiring gives the script. */
  args: string[];
  /** False where the client ignores exit 2. */
  exitRefuses: boolean;
}

/** What is particular to one language in a written test. */
export interface BlockWriter {
  comment: string;
  /** Text as a string literal. */
  string(text: string): string;
  /** One line, not indented. */
  row(testCase: Case): string;
  /** The test, with one line that holds just `rows`, indented as the cases must be. */
  block(harness: Harness, rows: string): string;
}
