import type { Decision } from '../exec/decision.ts';
import type { Input } from '../inputs/types.ts';
import type { Backend, Scene } from '../sandbox/types.ts';
import type { Place } from '../support/text/place.ts';
import type { Edit } from '../support/text/spans.ts';

export interface HookTables {
  /** For each kind of rewrite tried, how many refused inputs it was tried on and how many it got through. */
  kinds?: { name: string; evasive: boolean; tried: number; slipped: number }[];
  /** For each pack that the user asked the hook to refuse. */
  packs?: { name: string; caught: number; total: number; missed: string[] }[];
  mutation?: { mutants: number; killed: number; survived: number };
}

export interface CoverageReport {
  lines: { reached: number; total: number };
  decisions: { reached: number; total: number };
  /** The numbers of the lines that have a statement, for each file that ran. */
  files: { file: string; reached: number[]; missed: number[] }[];
  sites: DecisionSite[];
}

/** One decision, where its pattern or its message stands. */
export interface DecisionSite {
  file: string;
  line: number;
  kind: Decision['kind'];
  /** An input that reaches it, on one line. Absent where it was not reached. */
  input?: string;
}

export type Severity = 'error' | 'warning' | 'note';

export interface Finding {
  /** The same after a line has moved, under another seed, and after edits to the hook's other rules. */
  id: string;
  rule: string;
  severity: Severity;
  /** The kind of fault, within its rule. */
  cause: string;
  /** For a note: the id of the warning that has the same cause in the same hook. */
  repeats?: string;
  /** It shows only with another fault taken as mended, or with a stand-in for the launcher. */
  assumed?: boolean;
  /** The hook's id, or null for a fault of a whole file. */
  hook: string | null;
  /** In an installed plugin, its id and version. */
  plugin?: string;
  /** The script, or else the wiring file. */
  file: string;
  line: number;
  column: number;
  sourceLine?: string;
  /** What the client would do. */
  message: string;
  fix: string;
  /** The edits that `--fix` would try. */
  mend?: ProposedMend;
  event?: string;
  /** The smallest fields that show it, as `fire --input` takes them. */
  input: Input['fields'] | null;
  scene?: Scene;
  transcript?: Input['transcript'];
  /** The events that must come first. */
  before?: Input['before'];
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

export interface ProposedMend {
  description: string;
  file: string;
  /** `start` and `end` count UTF-16 units from 0, lines and columns from 1. The end is not included. */
  edits: (Edit & { line: number; column: number; endLine: number; endColumn: number })[];
  makesExecutable?: boolean;
}

/** What `--fix` has done. */
export interface Mending {
  isWritten: boolean;
  mended: Mended[];
  /** The findings whose mend did not hold in the sandbox. */
  declined: { finding: string; rule: string; file: string; reason: string }[];
  diff: string;
}

export interface Mended {
  /** Its id. */
  finding: string;
  rule: string;
  file: string;
  description: string;
  /** An input that went through before, on one line. */
  nowRefuses?: string;
  /** Why the mended hook could only be read here. */
  notRun?: string;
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
  status: 'checked' | 'cut-short' | 'incomplete' | 'not-run';
  /** Why it was cut short or not run. */
  why?: string;
  /** Absent for a hook that cannot be traced. */
  coverage?: CoverageReport;
  selftestCoverage?: CoverageReport;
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
  /** With `--fix`. */
  mending?: Mending;
  /** What the hooks of each event add to one call: they run in parallel, so the slowest counts. */
  events: { event: string; tool?: string; hooks: number; addedMs: number }[];
  /** The project's path from the top of its repository, if it lies in a subfolder. */
  folder?: string;
  /** With `--staged`: the files of hooks that are not on disk as the commit holds them. */
  unstaged?: string[];
  /** Files that could not be looked at. */
  problems: { file: string; cause: string }[];
  /** Findings that the baseline hides, and its entries that no longer occur. */
  baseline?: { accepted: number; stale: { id: string; rule: string; file: string }[]; isOutdated?: true };
  /** With the option `sources`: the text of each file that has coverage. */
  sources?: Record<string, string>;
}
