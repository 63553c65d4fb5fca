/** What `init` does about one file. */
export type Step =
  | { kind: 'write'; file: string; before: string | undefined; after: string; executable?: boolean; next?: string }
  | { kind: 'done'; file: string }
  /** The file is left alone. `advice` says why, and what to add by hand. */
  | { kind: 'manual'; file: string; advice: string };

export interface Repository {
  /** The top of the working tree. Every step's `file` is relative to it. */
  root: string;
  /** The shell command that starts the tool here. */
  launcher: string;
}
