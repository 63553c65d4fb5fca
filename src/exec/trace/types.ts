import type { SourceLine } from '../../source/spots.ts';

/** What a hook did inside, in the order in which it happened. Paths of data start with `@PROJECT@`, `@HOME@` or `/`. */
export interface Trace {
  lines: SourceLine[];
  comparisons: Comparison[];
  limits: Limit[];
  reads: Read[];
  programs: ProgramCall[];
  /** The hosts that its own code tried to reach. */
  hosts: string[];
  /** Exceptions that it caught. */
  errors: (SourceLine & { text: string })[];
  /** The words with which one of its scripts ended for want of a module. */
  unloaded?: string;
}

/** One test of a text. */
export interface Comparison extends SourceLine {
  /** A regular expression of JavaScript that matches what the test takes. */
  pattern: string;
  /** The pattern, glob or string as the hook had it. */
  written: string;
  /** Undefined where the tracer could not see it. */
  subject?: string;
  /** The file that the subject was read from, where the test names one. */
  from?: string;
  /** Undefined where it cannot be told. */
  result?: boolean;
}

/** One test of a number against a fixed one. */
export interface Limit extends SourceLine {
  value?: number;
  limit: number;
}

export type Read = SourceLine &
  (
    | { kind: 'file' | 'folder' | 'glob' | 'link'; name: string }
    /** One that was not set. */
    | { kind: 'variable'; name: string }
    /** A key of parsed JSON. `name` is `payload`, `output` for what a program printed, or the file that was parsed. */
    | { kind: 'field'; name: string; keys: string[] }
  );

export interface ProgramCall extends SourceLine {
  argv: string[];
  /** Its working folder, where the tracer sees that. */
  cwd?: string;
  missing: boolean;
  /** The hook only asked whether it is installed. */
  asked?: boolean;
  status?: number;
}
