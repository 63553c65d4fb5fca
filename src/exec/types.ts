import type { Input } from '../inputs/types.ts';
import type { Payload, Verdict } from '../protocol/types.ts';
import type { Execution } from '../sandbox/types.ts';

/** One input, sent to one hook through its matcher and `if`, and judged as the client would. */
export interface RunResult {
  input: Input;
  payload: Payload;
  /** False where the matcher or `if` kept the hook from starting. The execution is then empty. */
  fired: boolean;
  execution: Execution;
  verdict: Verdict;
  /** Programs whose absence the hook's command string has an answer to. */
  optionalPrograms?: string[];
}

export interface TryOptions {
  /** Run it again, in a new process, even if this input has been tried. The result is not added to `results`. */
  fresh?: boolean;
  /** Run the script's own call, without the rest of the command string. Implies `fresh`. */
  bare?: boolean;
  /** Give it streams that can be opened by name, as a terminal would. Implies `fresh`. */
  pipes?: boolean;
  /** Give up sooner than the hook's own limit. */
  timeoutMs?: number;
}

/** What keeps a hook from being tried at all. */
export interface Unrunnable {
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
  result?: RunResult;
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
