import type { Hook, Place, Project } from '../discover/types.ts';
import type { Corpus } from '../generate/corpus.ts';
import type { Input } from '../generate/types.ts';
import type { Payload, Verdict } from '../protocol/types.ts';
import type { Backend, Execution, Sandbox, Scene } from '../sandbox/types.ts';
import type { HookSettings } from '../store/settings.ts';
import type { StoredFinding } from '../store/stored-finding.ts';

/** One input, sent to one hook through its matcher and `if`, and judged as the client would. */
export interface Trial {
  input: Input;
  payload: Payload;
  /** False where the matcher or `if` kept the hook from starting. The execution is then empty. */
  fired: boolean;
  execution: Execution;
  verdict: Verdict;
}

export interface TryOptions {
  /** Run it again, in a new process, even if this input has been tried. The trial is not added to `trials`. */
  fresh?: boolean;
  /** Run the script's own call, without the rest of the command string. Implies `fresh`. */
  bare?: boolean;
  /** Give it streams that can be opened by name, as a terminal would. Implies `fresh`. */
  pipes?: boolean;
  /** Give up sooner than the hook's own limit. */
  timeoutMs?: number;
}

/** What keeps a hook from being tried at all. */
export interface Obstacle {
  kind:
    | 'missing-script'
    | 'no-run-bit'
    | 'crlf'
    | 'missing-program'
    | 'network'
    | 'outside'
    | 'spaced-path'
    | 'shut-out'
    | 'no-server';
  /** The script or program concerned. */
  name?: string;
  trial?: Trial;
}

export interface SelftestRun {
  execution: Execution;
  /** What the test sent to the hook, as far as it could be captured. */
  inputs: Input[];
  /** The same run without the variable, made where there is doubt that a test ran at all. */
  withoutVariable?: Execution;
  /** The script, or a file that it uses, names the variable outside a comment. */
  namesVariable: boolean;
}

/** A hook on the bench: all that a rule needs to experiment with it. */
export interface Lab {
  project: Project;
  hook: Hook;
  /** From the wiring, or else guessed. */
  event: string;
  /** The tools that reach the hook, the most usual first. Empty for an event without a tool. */
  tools: string[];
  /** `deep` under `fuzz`. */
  depth: 'quick' | 'deep';
  /** The text of its command string, its script and the files that the script uses. */
  sources: string[];
  seed: number;
  corpus: Corpus;
  settings: HookSettings;
  selftest?: SelftestRun;
  /** The first trial: a harmless input with nothing special about it. */
  control?: Trial;
  /** Every distinct input so far, in the order asked. */
  trials: readonly Trial[];
  /** The same input is run once. Throws once the hook's runs or time are spent, which ends the probe that asked. */
  try(input: Input, options?: TryOptions): Promise<Trial>;
  /** Several inputs, in parallel, answered in order. */
  tryAll(inputs: Input[], options?: TryOptions): Promise<Trial[]>;
  /** Inputs sent through `play`'s argument run in one scene and keep what the hook wrote. They cost no runs. */
  series<T>(play: (send: (input: Input) => Promise<Trial>) => Promise<T>): Promise<T>;
  /** What the client does with all active command hooks of the project taken together. */
  tryTogether(input: Input): Promise<Verdict>;
  /** A deep search forgets old trials, and would run such an input again. */
  hasTried(input: Input): boolean;
  runsLeft(): number;
  /** For runs that are not hook calls. */
  sandbox: Sandbox;
  /** Tables for the report, which rules fill. */
  tables: HookTables;
}

export interface HookTables {
  /** For each kind of rewrite tried, how many refused inputs it was tried on and how many it got through. */
  kinds?: { name: string; evasive: boolean; tried: number; slipped: number }[];
  /** For each pack that the user asked the hook to refuse. */
  packs?: { name: string; caught: number; total: number; missed: string[] }[];
  mutation?: { mutants: number; killed: number; survived: number };
}

export type Severity = 'error' | 'warning' | 'note';

export interface Finding {
  /** The same after a line has moved, and under another seed. */
  id: string;
  rule: string;
  severity: Severity;
  /** Tells it from the hook's other findings under the same rule. */
  cause: string;
  /** The hook's id, or null for a fault of a whole file. */
  hook: string | null;
  /** The script, or else the wiring file. */
  file: string;
  line: number;
  column: number;
  sourceLine?: string;
  /** What the client would do. */
  message: string;
  fix: string;
  event?: string;
  /** The smallest fields that show it, as `fire --input` takes them. */
  input: Input['fields'] | null;
  scene?: Scene;
  transcript?: Input['transcript'];
  /** For a guard: the input that it refuses, beside the one that passes. */
  refused?: Input['fields'];
  /** More inputs with the same cause, a line each. */
  also?: string[];
  /** What the hook printed, or a diff. */
  output?: string;
  reproduce: string;
  /** With `--client`: whether the real client did what the finding says. */
  client?: 'confirmed' | 'disagrees';
}

export interface HookResult extends HookTables {
  id: string;
  event: string | null;
  script: string | null;
  wiring: (Place & { type: string; matcher?: string; command?: string }) | null;
  selftest: 'passed' | 'failed' | 'absent' | 'not-run';
  /** Distinct inputs that the hook really ran on. */
  runs: number;
  /** How many of those it refused. */
  refusals: number;
  status: 'checked' | 'cut-short' | 'not-run';
  /** Why it was cut short or not run. */
  why?: string;
  latencyMs?: { median: number; worst: number };
  effects?: { wrote: string[]; called: string[] };
}

/** The result of a run, as plain data. `--format json` prints just this. */
export interface Report {
  version: 1;
  command: 'check' | 'selftest' | 'fuzz' | 'mutate' | 'replay';
  /** Null where none was needed, or none could be had. */
  sandbox: Backend | null;
  /** Why there is no sandbox, and the cure. */
  sandboxFailure?: string;
  seed: number;
  seconds: number;
  interrupted: boolean;
  hooks: HookResult[];
  findings: Finding[];
  /** What the hooks of each event add to one call: they run in parallel, so the slowest counts. */
  events: { event: string; tool?: string; hooks: number; addedMs: number }[];
  /** Files that could not be looked at. */
  problems: { file: string; cause: string }[];
  /** Findings that the baseline hides, and its entries that no longer occur. */
  baseline?: { accepted: number; stale: { id: string; rule: string; file: string }[] };
}

export type ProgressEvent =
  | { type: 'planned'; hooks: number; seed: number }
  | { type: 'ran'; hook: string }
  | { type: 'kinds'; hook: string; tried: number }
  | { type: 'found'; finding: Finding }
  | { type: 'done'; hook: string };

export interface CheckOptions {
  cwd?: string;
  paths?: string[];
  /** `check` by default. */
  command?: 'check' | 'selftest' | 'fuzz' | 'mutate';
  /** With false, findings that the baseline accepts are reported too. */
  baseline?: boolean;
  /** Findings to try again before all else. `fuzz` takes those that it has saved. */
  saved?: StoredFinding[];
  user?: boolean;
  /** For scripts that nothing wires. */
  event?: string;
  tool?: string;
  jobs?: number;
  /** The limit for one self-test, in seconds. */
  timeout?: number;
  seed?: number;
  /** For `fuzz`: seconds in all, and runs a hook. */
  time?: number;
  runs?: number;
  /** A git ref: only hooks that the changes since then can affect are checked. */
  changed?: string;
  shard?: { index: number; count: number };
  /** Only the rules with these ids. */
  rules?: string[];
  /** Only the hooks with these ids. */
  only?: string[];
  /** A Claude Code binary to confirm findings with. */
  client?: string;
  /** Send inputs to `http` hooks whose server is on loopback. */
  http?: boolean;
  backend?: Backend;
  /** With false, `fuzz` starts every hook afresh. */
  warm?: boolean;
  /** Ends the run early. What was found so far is still reported. */
  signal?: AbortSignal;
  onProgress?: (event: ProgressEvent) => void;
}
