import type { Hook, Project, Script, Wiring } from '../discover/types.ts';
import type { RunResult, SelftestRun, Unrunnable } from '../exec/types.ts';
import type { Input } from '../inputs/types.ts';
import type { Handler } from '../protocol/types.ts';
import type { Severity } from '../result/types.ts';
import type { StoredFinding } from '../store/stored-finding.ts';
import type { Place } from '../support/text/place.ts';
import type { Campaign } from './campaign.ts';

/** What a rule has seen. The engine makes a finding of it. */
export interface Diagnostic {
  /** Tells this fault from the hook's others under the same rule. It must hold no line number and no random part. */
  cause: string;
  /** What the client would do, in a sentence or two. */
  message: string;
  fix: string;
  /** Where it differs from the rule's. */
  severity?: Severity;
  /** For `inspect`, which sees the whole project. */
  hook?: Hook;
  /** By default, the line of the script that best fits `clues`, or else the wiring. */
  place?: Place;
  /** Text to look for in the script, the most telling first. */
  clues?: (string | RegExp)[];
  input?: Input;
  /** The input that the hook refuses, where `input` is one that passes. */
  refused?: Input;
  /** The input shows it only when it is played this many times, with state kept. */
  rounds?: number;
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

/** A rule takes part in the stages for which it has a function. */
export interface Rule {
  id: string;
  severity: Severity;
  /** One sentence: when it fires. */
  summary: string;
  /** Markdown for its page: why it matters, how it is found, what does not count. */
  about: string;
  /** `mended` is laid over `fires`. The tests run both. */
  example: { fires: Example; mended: Example };

  /** Reads files, runs nothing. What it says of a hook that is not among the `chosen` is dropped. */
  inspect?(project: Project, chosen?: Hook[]): Iterable<Diagnostic>;
  /** The files alone show that the hook cannot start. It is then not run, since other rules would see only symptoms. */
  keepsFromStarting?(wiring: Wiring): boolean;
  judgeSelftest?(run: SelftestRun, script: Script): Diagnostic | undefined;
  /** The hook could not be tried. */
  judgeObstacle?(obstacle: Unrunnable, hook: Hook): Diagnostic | undefined;
  /** Harmless experiments that come first. Once this rule has seen anything, the hook gets nothing destructive. */
  screen?(campaign: Campaign): AsyncIterable<Diagnostic>;
  /** Tries its own saved findings of this hook again, where a search might take long to hit on them. */
  recheck?(campaign: Campaign, saved: StoredFinding[]): AsyncIterable<Diagnostic>;
  /** Looks at one result. The engine keeps one for each cause, shrinks its input and confirms it afresh. */
  judge?(result: RunResult, campaign: Campaign): Diagnostic | undefined;
  /** Experiments, once the hook is surveyed and woken. A later diagnostic replaces an earlier one of its cause. */
  probe?(campaign: Campaign): AsyncIterable<Diagnostic>;
  /** Spends the runs that are left once every probe has had its turn. */
  pursue?(campaign: Campaign): AsyncIterable<Diagnostic>;
  /** One more round of a deep search. `fuzz` calls it until the time is up. */
  explore?(campaign: Campaign, round: number): AsyncIterable<Diagnostic>;
  /** Draws conclusions from all results, after every probe. Runs nothing. */
  conclude?(campaign: Campaign): Iterable<Diagnostic>;
}
