import type { Hook } from '../discover/types.ts';
import type { RunResult } from '../exec/types.ts';
import type { Finding } from '../result/types.ts';
import type { Backend } from '../sandbox/types.ts';
import type { StoredFinding } from '../store/stored-finding.ts';
import type { Tree } from './scope/tree.ts';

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
  /** Check what the next commit will hold, and not the working tree. It implies `changed`. */
  staged?: boolean;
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
  /** Put the text of the hooks into the report, as the HTML page needs it. */
  sources?: boolean;
  /** With false, every hook is started afresh for each input. */
  warm?: boolean;
  /** A hook that a matcher or a phantom keeps from its work is not tried as if that were mended. */
  asItIs?: boolean;
  /** Ends the run early. What was found so far is still reported. */
  signal?: AbortSignal;
  /** The files to check, in place of those that `cwd` and `paths` name. */
  tree?: Tree;
  /** Hears of the first run of each input. */
  onRun?: (hook: Hook, result: RunResult) => void;
  onProgress?: (event: ProgressEvent) => void;
}

export type ProgressEvent =
  | { type: 'planned'; hooks: number; seed: number }
  | { type: 'ran'; hook: string }
  | { type: 'kinds'; hook: string; tried: number }
  | { type: 'found'; finding: Finding }
  | { type: 'done'; hook: string };

export function selftestLimitMs({ timeout = 60 }: CheckOptions): number {
  return timeout * 1000;
}
