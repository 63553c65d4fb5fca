import type { Answer } from '../protocol/types.ts';

/**
 * Stand for the project and the home folder wherever the sandbox puts them. They are filled in all that goes in
 * (arguments, stdin, variables, files) and put back in all that comes out.
 */
export const PROJECT = '@PROJECT@';
export const HOME = '@HOME@';

/** Where a scene's linked worktree lies in the project. */
export const WORKTREE = '.claude/worktrees/feature';

/** The state that a hook runs in. The empty scene is the working tree, committed, on the main branch. */
export interface Scene {
  /** Adds a changed, a staged and an untracked file of the scene's own. */
  dirty?: boolean;
  branch?: string;
  /** The folder to start in, relative to the project. It is made if need be. */
  cwd?: string;
  /** Puts the project at a path with a space in it. */
  spacedPath?: boolean;
  /** Text by path, which is relative to the project or starts with `@HOME@`. A file that starts `#!` can be run. */
  files?: Record<string, string>;
  /** Symbolic links: target by path. */
  links?: Record<string, string>;
  env?: Record<string, string>;
  /** Programs to take off PATH. */
  without?: string[];
  /** Programs that print a text and exit with a code, in place of the real ones. */
  programs?: Record<string, Stub>;
  /** Text by path, of new files that are staged. The working tree has them too, unless `files` has other text. */
  staged?: Record<string, string>;
  /** Text by path, of files that a last commit adds, which has not been pushed. */
  committed?: Record<string, string>;
  /** The hook starts in a linked worktree, which has this branch checked out. */
  worktree?: string;
}

export interface Stub {
  exit: number;
  output: string;
  /** A call without this argument passes in silence. */
  only?: string;
  /** A call without this argument goes to the real program. */
  when?: string;
}

export interface Launch {
  argv: string[];
  /** Without it, stdin is at its end from the start. */
  stdin?: string;
  /** Laid over the allow-list. */
  env?: Record<string, string>;
  /** Folders to put on PATH, behind the stand-ins. */
  pathFolders?: string[];
  /** For a project nested in the sandbox's, its relative path. `@PROJECT@` and the scene then refer to it. */
  project?: string;
  scene?: Scene;
  timeoutMs: number;
  /** Pipes are what a terminal or a runner gives; sockets, the default, are what the client gives. */
  stdio?: 'sockets' | 'pipes';
  /** The interpreter may be reused from an earlier launch. Where that fails, the launch is made cold. */
  warm?: WarmStart;
  trace?: Tracing;
}

/** What the tracers need to know of one hook. */
export interface Tracing {
  /** The same for all launches that have the same texts. */
  id: string;
  /** Bash code for the tracer, on the values to record. */
  shell: string;
  /** JavaScript and TypeScript with calls of the tracer in it, by path. */
  sources: Record<string, string>;
}

/** How to run a hook with a program that is already up. An interpreter is started with the tracer in it. */
export type WarmStart =
  { language: 'shell' } | (Interpreted & ({ language: 'python' } | { language: 'node'; bundle: string }));

interface Interpreted {
  script: string;
  tracing: Tracing;
  /** Its command finds the script from any folder. */
  isRooted: boolean;
}

export interface Written {
  /** Relative to the project, or starting with `@HOME@` or `/tmp`. */
  path: string;
  change: 'written' | 'deleted';
  /** The end of the file, where an addition would be. */
  text?: string;
}

/** A call that a stand-in took in place of an outward program. */
export interface OutwardCall {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  stdin: string;
}

/** Why the sandbox had to step in. The answer of such a run is not the hook's own. */
export type StopCause = 'output-flood' | 'process-flood' | 'memory-flood' | 'disk-full' | 'sandbox-died';

export interface Execution extends Answer {
  ms: number;
  written: Written[];
  calls: OutwardCall[];
  stoppedBy?: StopCause;
  /** It ran in an interpreter that was already up, so its time and its effects are not quite the hook's own. */
  warm?: true;
  /** The tracers' records. */
  trace?: string;
}

export type Run = (launch: Launch) => Promise<Execution>;

export type Backend = 'unshare' | 'landlock' | 'sandbox-exec' | 'none';

export interface Sandbox {
  backend: Backend;
  /** Each launch starts from its scene, whatever ran before. Launches run in parallel, up to the number of jobs. */
  run: Run;
  /** Launches made through `play`'s argument run one after another, and keep what the earlier ones wrote. */
  series<T>(play: (run: Run) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export interface SandboxOptions {
  /** The project's absolute path. */
  root: string;
  jobs?: number;
  /** By default, the first that proves itself. */
  backend?: Backend;
  /** The absolute folder that `~/.claude` stands for. */
  claudeHome?: string;
  /** More absolute paths to show, read-only, even if they lie in a private folder such as HOME. */
  show?: string[];
  /** Folders outside the project that hooks lie in. Like the project, they can be written, and are put back. */
  hookFolders?: string[];
  /** The links that lead to hooks: real target by absolute path. */
  links?: Record<string, string>;
  /** The hooks' scripts, and their commands, which have no path. Only back ends that work on a copy ask. */
  sources?(): { path?: string; source: string }[];
}
