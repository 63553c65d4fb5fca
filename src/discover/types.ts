import type { Handler } from '../protocol/types.ts';

/** A spot in a file. `file` is relative to the project, or starts with `~/`. Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

export type Language = 'shell' | 'python' | 'javascript' | 'typescript' | 'other';

export interface Script {
  /** Absolute. */
  path: string;
  /** As reports name it. */
  file: string;
  language: Language;
  /** Empty for a compiled program. */
  source: string;
  executable: boolean;
  /** The line of its `CLAUDE_HOOK_SELFTEST` marker, if it has one. */
  markerLine?: number;
  /** What goes in front of its path to run it: nothing where its shebang and run bit do, else `python3`, `npx tsx`. */
  runner: string[];
}

/** A file that the client reads hooks from. */
export interface WiringFile {
  path: string;
  file: string;
  kind: 'settings' | 'plugin' | 'skill' | 'agent' | 'command';
  source: string;
  /** The absolute value of `CLAUDE_PLUGIN_ROOT`. */
  pluginRoot?: string;
}

/** One handler, where it is wired. */
export interface Wiring {
  in: WiringFile;
  /** The event as it arrives: an agent's `Stop` is `SubagentStop`. */
  event: string;
  matcher?: string;
  handler: Handler;
  /** Where the handler's `command` (or `url`, `prompt`, `tool`) stands. */
  place: Place;
  /** Why the client never starts it: a voided file, `disableAllHooks`, a duplicate. */
  inactive?: string;
  /** The `env` of the settings that are in force. */
  env: Record<string, string>;
  /** The programs that the command string starts, by the names that it gives them. */
  programs: string[];
  /** The script's own call, cut out of a longer command string (`|| true`, a pipe, a redirection). */
  bareCommand?: string;
  /** A script that the command names and that does not exist. */
  missingScript?: string;
  /** A script that the command names outside what this run may read, such as `~/.claude` without `--user`. */
  outsideScript?: string;
}

/** A wired handler, or a script that nothing wires. It has a script, a wiring or both. */
export interface Hook {
  /** Readable, unique in the project, and the same after lines have moved. */
  id: string;
  script?: Script;
  wiring?: Wiring;
}

/** A file that could not be looked at. The rest is still checked. */
export interface Problem {
  file: string;
  cause: string;
}

export interface Project {
  /** Absolute, links resolved. The value of `CLAUDE_PROJECT_DIR`. */
  root: string;
  hooks: Hook[];
  wiringFiles: WiringFile[];
  problems: Problem[];
  /** Absolute folders of the project that belong on PATH, because hooks in them are wired by bare name. */
  pathFolders: string[];
  /** The absolute folder that `~/.claude` stands for: a dotfiles repository's, or the user's own with `--user`. */
  claudeHome?: string;
}

export interface DiscoverOptions {
  cwd: string;
  /** Folders, hook scripts or wiring files. With none, the project around `cwd`. */
  paths?: string[];
  /** Also read user and managed settings. */
  user?: boolean;
}
