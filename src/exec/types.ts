import type { Input } from '../inputs/types.ts';
import type { Payload, Verdict } from '../protocol/types.ts';
import type { Execution, WarmStart } from '../sandbox/types.ts';
import type { Decision } from './decision.ts';
import type { Trace } from './trace/types.ts';

/** One input, sent to one hook through its matcher and `if`, and judged as the client would. */
export interface RunResult {
  input: Input;
  payload: Payload;
  /** False where the matcher or `if` kept the hook from starting. The execution is then empty. */
  fired: boolean;
  execution: Execution;
  verdict: Verdict;
  /** What the run did not find on this machine. Its answer then says nothing about the hook. */
  lack?: Unrunnable;
  /** These two come with `trace`. */
  trace?: Trace;
  decision?: Decision;
}

export interface RunOptions {
  /** Watch it run. */
  trace?: boolean;
  /** Run it just as the client would, in a new process. An earlier run that was asked for so counts. */
  cold?: boolean;
  /** With `cold`: no earlier run counts. */
  again?: boolean;
  /** Run the script's own call, without the rest of the command string. */
  bare?: boolean;
  /** Give it streams that can be opened by name, as a terminal would. */
  pipes?: boolean;
  /** Start the hook even if its matcher or `if` would not. */
  force?: boolean;
  /** In place of the hook's own limit. */
  timeoutMs?: number;
}

/** How a run may differ from the client's, to be quicker or to be seen into. */
export interface Shortcut {
  warm?: WarmStart;
  /** Bash reads what `sh` would, since no other shell can be traced. */
  underBash?: boolean;
}

/** What keeps a hook from being tried at all. */
export interface Unrunnable {
  kind:
    | 'missing-script'
    | 'no-run-bit'
    | 'crlf'
    | 'missing-program'
    | 'missing-library'
    /** A module, library or shell function of the project's own. */
    | 'missing-part'
    | 'network'
    | 'outside'
    | 'spaced-path'
    | 'shut-out'
    | 'no-server';
  /** The script or program concerned. */
  name?: string;
  output?: string;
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
