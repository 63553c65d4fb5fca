import type { Hook, Project } from '../discover/types.ts';
import type { RunResult, SelftestRun, TryOptions } from '../exec/types.ts';
import type { Corpus } from '../inputs/corpus/load.ts';
import type { Input } from '../inputs/types.ts';
import type { Verdict } from '../protocol/types.ts';
import type { HookTables } from '../result/types.ts';
import type { Sandbox } from '../sandbox/types.ts';
import type { HookSettings } from '../store/hook-settings.ts';

/** A hook on the bench: all that a rule needs to experiment with it. */
export interface Campaign {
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
  /** There from the waking on. The first stages run beside it. */
  selftest?: SelftestRun;
  /** The first result: a harmless input with nothing special about it. */
  control?: RunResult;
  /** Every distinct input so far, in the order asked. */
  results: readonly RunResult[];
  /** The same input is run once. Throws once the hook's runs or time are spent, which ends the probe that asked. */
  try(input: Input, options?: TryOptions): Promise<RunResult>;
  /** Several inputs, in parallel, answered in order. */
  tryAll(inputs: Input[], options?: TryOptions): Promise<RunResult[]>;
  /** Inputs sent through `play`'s argument run in one scene and keep what the hook wrote. They cost no runs. */
  series<T>(play: (send: (input: Input) => Promise<RunResult>) => Promise<T>): Promise<T>;
  /** What the client does with all active command hooks of the project taken together. */
  tryTogether(input: Input): Promise<Verdict>;
  /** A deep search forgets old results, and would run such an input again. */
  hasTried(input: Input): boolean;
  runsLeft(): number;
  /** For runs that are not hook calls. */
  sandbox: Sandbox;
  /** Tables for the report, which rules fill. */
  tables: HookTables;
}

/** Thrown to whoever asks for a run that the hook can no longer have. */
export class BudgetExhausted extends Error {
  override name = 'BudgetExhausted';
}

/** For a `catch`: the end of the budget is no failure. */
export function unlessExhausted(error: unknown): undefined {
  if (!(error instanceof BudgetExhausted)) throw error;
}
