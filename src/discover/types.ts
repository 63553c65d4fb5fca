import type { Handler, JsonObject, JsonPath } from '../protocol/types.ts';
import type { WiringFault } from '../protocol/wiring/load.ts';
import type { Place } from '../support/text/place.ts';
import type { Checkout } from './command/checkout.ts';
import type { Resolved } from './command/resolve.ts';

export type Language = 'shell' | 'python' | 'javascript' | 'typescript' | 'other';

export interface Script {
  /** Absolute. */
  path: string;
  /** The path that it was reached by, where that leads through a link. */
  via?: string;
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

/** A plugin that the user's client loads. */
export interface InstalledPlugin {
  /** `NAME@MARKETPLACE`. */
  id: string;
  version?: string;
  /** What the user has set. Secrets are kept elsewhere, and are never read. */
  options: JsonObject;
  /** Managed settings turn it on, so other settings cannot turn its hooks off. */
  isManaged: boolean;
}

/** A file that the client reads hooks from. */
export interface WiringFile {
  path: string;
  file: string;
  kind: 'settings' | 'plugin' | 'skill' | 'agent' | 'command';
  source: string;
  /** The absolute value of `CLAUDE_PLUGIN_ROOT`. */
  pluginRoot?: string;
  /** For an installed plugin, its id and version, as reports give them. */
  plugin?: string;
  /** For a marketplace's entry, where in the file `data` stands. Other paths start there. */
  within?: JsonPath;
  /** What it holds, as far as that can be made out. */
  data: unknown;
  faults: Fault[];
  /** Of the value at `path`, or of its key. For what is not there, of the nearest thing around it. */
  placeOf(path: JsonPath, part?: 'key' | 'value'): Place;
}

/** Something in a wiring file that the client rejects or ignores. */
export interface Fault extends Omit<WiringFault, 'kind'> {
  /** `syntax`: the text does not parse. `unread`: the client does not look for hooks where these are. */
  kind: WiringFault['kind'] | 'syntax' | 'unread';
  place: Place;
  fix?: string;
}

/** A script that a command string starts. */
export interface Started {
  script: Script;
  /** It is started as a program, so it needs a run bit and a sound first line. */
  direct: boolean;
  /** Otherwise, the program that reads it. For a sourced script, the shell. */
  reader?: string;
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
  /** Where the handler stands in its file's data. */
  path: JsonPath;
  /** The absolute value of `CLAUDE_PROJECT_DIR`: the project's root, or the folder of a project nested in it. */
  projectDir: string;
  /** Why the client never starts it: a voided file, `disableAllHooks`, a duplicate. */
  inactive?: string;
  /** That is for a fault of its file, and not on purpose. */
  isDropped?: boolean;
  /** The `env` of the settings that are in force, and a plugin's options. */
  env: Record<string, string>;
  /** The programs that the command string starts, its scripts apart, by the names that it gives them. */
  programs: string[];
  /** Those of them that it can do without, as the first in `python x.py || python3 x.py`. */
  optionalPrograms: string[];
  /** Every script that the command string starts or sources, shims included. */
  started: Started[];
  /** The command string without what follows the script's own call (`|| true`, a pipe, a redirection). */
  bareCommand?: string;
  /** A script that the command names and that does not exist. */
  missingScript?: string;
  /** A script that the command names outside what this run may read, such as `~/.claude` without `--user`. */
  outsideScript?: string;
  /** One person's copy of the project, where shared wiring names it. The script is looked for in this copy. */
  checkout?: Checkout;
  /** Where `missingScript` has only a wrong start: the handler that starts the project's own file, and what that runs. */
  meant?: Resolved & { handler: Handler };
  /** Bash, with its own `echo`, is to read all that `sh` would. Only an assumed mend sets it. */
  asBash?: boolean;
}

/** A wired handler, or a script that nothing wires. It has a script, a wiring or both. */
export interface Hook {
  /** Readable, unique in the project, and the same after lines have moved. */
  id: string;
  script?: Script;
  wiring?: Wiring;
}

export type WiredHook = Hook & { wiring: Wiring };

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
  /** The absolute paths of scripts that are named or placed as tests are. */
  testFiles: string[];
  /** Folders of fixtures and templates with hooks of their own, which are checked only when they are named. */
  skipped: string[];
  /** Absolute folders of the project that belong on PATH, because hooks in them are wired by bare name. */
  pathFolders: string[];
  /** The absolute folder that `~/.claude` stands for: a dotfiles repository's, or the user's own with `--user`. */
  claudeHome?: string;
  /** Absolute paths outside the project that its hooks must be able to read. */
  borrowed?: string[];
}

export interface DiscoverOptions {
  cwd: string;
  /** Folders, hook scripts or wiring files. With none, the project around `cwd`. */
  paths?: string[];
  /** Also read user and managed settings, and installed plugins. */
  user?: boolean;
  /** By default, the user's home folder. */
  home?: string;
  /** Where managed settings are. By default `HOOK_SELFTESTS_MANAGED_DIR`, or else the system's folder for them. */
  managedFolder?: string;
}
