import type { Hook, Project, Script } from '../discover/types.ts';
import type { RunResult, SelftestRun, Unrunnable } from '../exec/types.ts';
import type { Input } from '../inputs/types.ts';
import type { Handler, JsonObject, Payload } from '../protocol/types.ts';
import type { Severity } from '../result/types.ts';
import type { Campaign } from '../search/campaign.ts';
import type { Place } from '../support/text/place.ts';

/** What a rule has seen. The engine makes a finding of it. */
export interface Diagnostic {
  /** The kind of fault. With `decision` it goes into the id, so neither may hold a line number or a random part. */
  cause: string;
  /** Tells it from the hook's other faults of this kind. For `check`, triage takes it from the line at fault. */
  decision?: string;
  /** What the client would do, in a sentence or two. */
  message: string;
  fix: string;
  /** Where it differs from the rule's. */
  severity?: Severity;
  /** For `inspect`, which sees the whole project. */
  hook?: Hook;
  /** The first of the next three that gives a line counts. Without any, it is the script's first, or else the wiring. */
  place?: Place;
  /** A string or a name of the source, by a part of its text. */
  names?: string | RegExp;
  /** The pattern that decided `result`, the words that it printed, or its exit. */
  at?: 'test' | 'message' | 'exit';
  /** A traced run. For `check`, the one that was checked. */
  result?: RunResult;
  input?: Input;
  /** The input that the hook refuses, where `input` is one that passes. */
  refused?: Input;
  /** The input shows it only when it is played this many times, with state kept. */
  rounds?: number;
  /** What to lay over a payload, so that the hook finds the data that it looks for. */
  forge?(payload: Payload): JsonObject;
  /** Under `needsRealState`: it takes a check that fails, as any check may, so the stubs stay. */
  needsStubs?: boolean;
  /** Set by the engine. */
  assumed?: boolean;
  also?: string[];
  output?: string;
}

/** A small project. `script` becomes `.claude/hooks/hook`, which `wire` runs. */
export interface Example {
  wire?: { event: string; matcher?: string; handler?: Partial<Handler> & Record<string, unknown> };
  script?: string;
  files?: Record<string, string>;
  /** Arguments for `hook-selftests`. */
  args?: string[];
}

/** A rule fills the slots that it needs. It reads the campaign, and leaves nothing there for another rule. */
export interface Rule {
  id: string;
  severity: Severity;
  /** Its findings share one mend, so only the project's first is more than a note. */
  oncePerProject?: boolean;
  /** One sentence: when it fires. */
  summary: string;
  /** Markdown for its page: why it matters, how it is found, what does not count. */
  about: string;
  /** `mended` is laid over `fires`. The tests run both. */
  example: { fires: Example; mended: Example };

  /** Reads files, runs nothing. What it says of a hook that is not among the `chosen` is dropped. */
  inspect?(project: Project, chosen?: Hook[]): Iterable<Diagnostic>;
  checkSelftest?(run: SelftestRun, script: Script): Iterable<Diagnostic>;
  /** The hook could not be tried, or not in full. */
  checkUnrunnable?(unrunnable: Unrunnable, hook: Hook, project: Project): Diagnostic | undefined;
  /** Looks at one run, of whichever input. Triage confirms the fault cold, and shrinks its input. */
  check?(result: RunResult, campaign: Campaign): Diagnostic | undefined;
  /** What `check` sees counts only if it also shows without the files, variables and programs that the search made up. */
  needsRealState?: boolean;
  /** More inputs for `check`, which the search would not come to. */
  inputs?(campaign: Campaign): Input[];
  /**
   * Compares runs, once the search is done, and confirms what it finds with cold ones. A later diagnostic replaces an
   * earlier one with its id. Yielding nothing ends its turn: only `fuzz` gives it another.
   */
  experiment?(campaign: Campaign): AsyncIterable<Diagnostic | undefined> | Iterable<Diagnostic>;
}
