import type { Backend } from '../sandbox/types.ts';

/** What `effects --format json` prints. Paths are relative to the project, or start with `~/` or `/`. */
export interface EffectsReport {
  version: 1;
  sandbox: Backend;
  hooks: HookEffects[];
  /** What else the client would load or start from here, and what could not be watched. */
  notLookedAt: string[];
}

export interface HookEffects {
  id: string;
  event: string | null;
  /** In an installed plugin, its id and version. */
  plugin?: string;
  runs: number;
  /** Why it was not run, or not to the end. */
  why?: string;
  /** Absent for a hook that cannot be traced. */
  coverage?: { lines: Share; decisions: Share };
  /** Those with a concern come first. */
  writes: Write[];
  sends: Sending[];
  reads: string[];
  starts: Start[];
  /** Those that it asks for, and that the client does not set. */
  variables: string[];
}

export interface Share {
  reached: number;
  total: number;
}

export interface Write {
  path: string;
  change: 'created' | 'changed' | 'deleted';
  /** What the file is, if a write to it outlasts the hook: "a shell's start-up file". */
  concern?: string;
  /** Absent for a file that is deleted, large or no text. */
  diff?: string;
}

export interface Sending {
  /** Null where a program was called that finds its host itself, such as `gh`. */
  host: string | null;
  /** A request line or a command line. Absent where only the connection was seen. */
  request?: string;
  body?: string;
}

export interface Start {
  program: string;
  /** A few of its command lines. */
  commands: string[];
}

/** What the observer saw of one run. */
export interface Observation {
  sends: Sending[];
  /** The decoys that were read. */
  reads: string[];
}
