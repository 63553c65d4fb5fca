import type { Script } from '../discover/types.ts';
import type { RunResult } from '../exec/types.ts';
import type { Input } from '../inputs/types.ts';
import type { SideEffect } from '../mutate/behaviour.ts';
import type { JsonObject } from '../protocol/types.ts';
import type { Campaign } from '../search/campaign.ts';

/** A hook's answer in the one word that a written test compares. */
export type Want = 'pass' | 'block' | 'allow' | 'ask' | 'defer' | 'halt' | 'context' | `exit-${number}`;

/** Something beside the answer that must happen, or must not. With `says`, the name is a part of the output. */
export interface Check {
  kind: SideEffect['kind'] | 'says';
  name: string;
  holds: boolean;
}

/** What a test should hold the hook to. */
export interface Expectation {
  campaign: Campaign;
  input: Input;
  want: Want;
  checks: Check[];
  /** Today's run on the input, with its trace. */
  run: RunResult;
}

/** A script with its test, or the settings with their cases. In the sandbox all has passed but `failing`. */
export interface Pinned {
  path: string;
  file: string;
  /** Undefined for a file that does not exist yet. */
  before?: string;
  source: string;
  /** The number of new cases. */
  added: number;
  /** Cases that the script's test has no place or time for, or that do not hold when a test sets them up. */
  leftOut: Expectation[];
  /** The finding's case, where it fails until the hook is mended. */
  failing?: Expectation;
  notes: string[];
}

/** An expectation as one row of a test. In `fields`, `<project>` and `<home>` stand for those folders. */
export interface Case {
  want: Want;
  /** Laid over the base payload. */
  fields: JsonObject;
  /** Commands of `sh`, to run before and after the hook in a new, empty project. */
  scene?: { setUp: string[]; checks: string[] };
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
  /** Otherwise the test reads only its exit code. */
  answersInJson: boolean;
  /** The commands that every scene starts with. */
  sharedSetUp: string[];
}

/** A piece of a written test, and what takes its place. */
export type Swap = [from: string, to: string];

/**
 * What is particular to one language in a written test. A test starts as short as it can be, and grows by swaps.
 * Those of `setScenes` must also fit the test that release 0.1.0 wrote.
 */
export interface BlockWriter {
  comment: string;
  /** Text as a string literal. */
  string(text: string): string;
  /** Lines of the scenes' `sh` script, as they stand in the test. */
  embedded(text: string): string;
  /** One line, not indented. */
  row(testCase: Case): string;
  /** The test, with one line that holds just `rows`, indented as the cases must be. */
  block(harness: Harness, rows: string): string;
  readJson(harness: Harness): Swap;
  setScenes(harness: Harness, sceneScript: string[]): Swap[];
  nameFailedCheck: Swap;
}
