/** What `init` does about one file. */
export type Step =
  | { kind: 'write'; file: string; before: string | undefined; after: string; executable?: boolean }
  | { kind: 'done'; file: string }
  /** The file is left alone. `advice` says why, and what to add by hand. */
  | { kind: 'manual'; file: string; advice: string };

export interface Plan {
  steps: Step[];
  /** What stands between these steps and a gate that works for everyone. */
  notes: string[];
}

export interface Repository {
  /** The top of the working tree. Other paths are relative to it. */
  root: string;
  /** Where git looks for its hooks, after `core.hooksPath`. Absolute. */
  hooksFolder: string;
  dependency?: Dependency;
}

/** The project's own copy of the tool. */
export interface Dependency {
  /** Of the `package.json` that lists it. */
  folder: string;
  /** The version, URL or path that it gives. */
  source: string;
  /** The `node_modules/.bin` that has the tool. Yarn's Plug'n'Play has none. */
  bin?: string;
}
