import { hash } from 'node:crypto';
import { sumBy } from 'es-toolkit';
import type { Hook, Project } from '../discover/types.ts';
import type { Decision } from '../exec/decision.ts';
import type { Executor } from '../exec/executor.ts';
import { LONGEST_RUN_MS } from '../exec/run.ts';
import { describeStop } from '../exec/stop-cause.ts';
import type { Target } from '../exec/target.ts';
import type { RunOptions, RunResult, SelftestRun } from '../exec/types.ts';
import type { Corpus } from '../inputs/corpus/load.ts';
import { sizeOf } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import type { HookResult, HookTables } from '../result/types.ts';
import { STUB_FOLDER } from '../sandbox/scene.ts';
import type { Run, Stub } from '../sandbox/types.ts';
import type { SourceModel } from '../source/model.ts';
import { modelOf } from '../source/model.ts';
import type { HookSettings } from '../store/hook-settings.ts';
import type { StoredFinding } from '../store/stored-finding.ts';
import { Coverage } from './coverage.ts';
import type { Peers } from './peers.ts';
import type { Profile } from './profile.ts';
import { Tally } from './tally.ts';

/** A deep search goes on past these, but forgets the results that it has had. */
const MOST_RESULTS = 4000;
const MOST_CHARACTERS = 16_000_000;
/** Of one hook's own running time. No sound run comes near it. */
const WATCHDOG_MS = 20 * 60_000;

/** Thrown to whoever asks for a run that the hook can no longer have. */
export class BudgetExhausted extends Error {
  override name = 'BudgetExhausted';
}

/** For a `catch`: the end of the budget is no failure. */
export function unlessExhausted(error: unknown): undefined {
  if (!(error instanceof BudgetExhausted)) throw error;
}

export interface CampaignSetup extends Target {
  project: Project;
  hook: Hook;
  profile: Profile;
  seed: number;
  corpus: Corpus;
  settings: HookSettings;
  executor: Executor;
  /** The other hooks that a session of the project has. */
  peers: Peers;
  /** For runs that are no calls of the hook. */
  run: Run;
  /** Findings of earlier runs, to be tried first. */
  saved: StoredFinding[];
  /** What `fuzz` was given. `deadline` is a time on the clock of `performance.now()`. */
  limits?: { runs?: number; deadline?: number };
  signal?: AbortSignal;
  /** Hears of every run, and whether it is the first of its input. */
  onRun?(result: RunResult, isNew: boolean): void;
}

/** One decision, with a few of the runs that reached it. */
export interface Reached {
  decision: Decision;
  results: RunResult[];
}

/** All that is known of one hook in one run, and the means to try more. */
export class Campaign {
  readonly project: Project;
  readonly hook: Hook;
  readonly event: string;
  /** The tools that reach the hook, the most usual first. Empty for an event without a tool. */
  readonly tools: string[];
  readonly model: SourceModel;
  readonly corpus: Corpus;
  readonly isDeep: boolean;
  readonly tally = new Tally();
  readonly tables: HookTables = {};

  // The search fills these. Rules only read them.
  /** The run of a harmless input with nothing special about it. */
  control?: RunResult;
  selftest?: SelftestRun;
  readonly results: RunResult[] = [];
  readonly decisions = new Map<string, Reached>();
  readonly coverage: Coverage;
  /** Programs that are missing or slow, and that a stub replaces from the moment they have been seen. */
  readonly stubs: Record<string, Stub> = {};
  /** The same for programs that an install would put in the project: their text, by path. */
  readonly installed: Record<string, string> = {};

  /** Why the hook gets no more runs. */
  stopped?: Pick<HookResult, 'status' | 'why'>;
  readonly #known = new Map<number, Promise<RunResult>>();
  readonly #seen = new Set<number>();
  #characters = 0;
  #ms = 0;

  constructor(readonly setup: CampaignSetup) {
    ({ project: this.project, hook: this.hook, event: this.event, tools: this.tools, corpus: this.corpus } = setup);
    this.model = modelOf(this.hook, this.project);
    this.coverage = new Coverage(this.model);
    this.isDeep = setup.profile.name === 'deep';
  }

  /** The same input is run once. Throws `BudgetExhausted` when the hook can have no more runs. */
  async try(given: Input, options: RunOptions = {}): Promise<RunResult> {
    const isSpecial = options.cold || options.bare || options.pipes || options.force;
    if (isSpecial) return this.#run(given, { ...options, cold: !options.trace }, false);
    const input = this.withStubs(given);
    const key = keyOf(input);
    const known = this.#known.get(key);
    if (known && (!options.trace || (await known).trace)) return known;
    const isNew = !this.#seen.has(key);
    // The run is taken at once, so that which inputs get the last runs does not depend on timing.
    if (isNew && this.runsLeft === 0) throw new BudgetExhausted();
    this.#seen.add(key);
    const result = this.#run(input, options, isNew);
    if (this.#known.size < MOST_RESULTS && this.#characters < MOST_CHARACTERS) this.#known.set(key, result);
    return result;
  }

  /** Several inputs, in parallel, answered in order. Nothing is still running when one of them throws. */
  async tryAll(inputs: Input[], options?: RunOptions): Promise<RunResult[]> {
    const results = inputs.map((input) => this.try(input, options));
    await Promise.allSettled(results);
    return Promise.all(results);
  }

  series<T>(play: (send: (input: Input) => Promise<RunResult>) => Promise<T>): Promise<T> {
    return this.setup.executor.series((send) => play((input) => this.#watched(() => send(input), false)));
  }

  hasTried(input: Input): boolean {
    return this.#seen.has(keyOf(this.withStubs(input)));
  }

  get runsLeft(): number {
    const { runs = Number.POSITIVE_INFINITY, deadline = Number.POSITIVE_INFINITY } = this.setup.limits ?? {};
    return this.stopped || performance.now() > deadline ? 0 : Math.max(0, runs - this.#seen.size);
  }

  /** The first run of each decision. */
  get examples(): RunResult[] {
    return [...this.decisions.values()].flatMap(({ results }) => results.slice(0, 1));
  }

  /** The input with the stubs that are in place by now. A cold or forced run gets none unless it is given them. */
  withStubs(input: Input): Input {
    const scene = { ...input.scene };
    const [hasStubs, hasFiles] = [this.stubs, this.installed].map((some) => Object.keys(some).length > 0);
    // With `programs`, the folder of the stubs is on PATH.
    if (hasStubs || Object.keys(this.installed).some((file) => file.startsWith(STUB_FOLDER)))
      scene.programs = { ...this.stubs, ...scene.programs };
    if (hasFiles) scene.files = { ...this.installed, ...scene.files };
    return hasStubs || hasFiles ? { ...input, invented: true, scene } : input;
  }

  #run(input: Input, options: RunOptions, isNew: boolean): Promise<RunResult> {
    const work = (): Promise<RunResult> => this.setup.executor.run(input, { timeoutMs: LONGEST_RUN_MS, ...options });
    // What runs into a limit of the caller's own is the caller's to explain.
    return this.#watched(work, isNew, options.timeoutMs !== undefined);
  }

  async #watched(work: () => Promise<RunResult>, isNew: boolean, hasOwnLimit = false): Promise<RunResult> {
    const { signal, onRun } = this.setup;
    if (signal?.aborted) this.stopped ??= { status: 'cut-short', why: 'the run was interrupted' };
    if (this.#ms > WATCHDOG_MS && !this.isDeep)
      this.stopped = { status: 'incomplete', why: 'it would not come to an end' };
    if (signal?.aborted || this.stopped?.status === 'incomplete') throw new BudgetExhausted();
    const result = await work().catch((error) => {
      throw signal?.aborted ? new BudgetExhausted() : error;
    });
    if (!result.fired) return result;
    const { ms, stoppedBy, timedOut, stdout, stderr, written } = result.execution;
    this.#ms += ms;
    this.#characters +=
      stdout.length + stderr.length + sizeOf(result.input) + sumBy(written, ({ text = '' }) => text.length);
    if (stoppedBy) this.stopped ??= { status: 'cut-short', why: describeStop(stoppedBy) };
    if (isNew) this.tally.add(result);
    onRun?.(result, isNew && !(timedOut && hasOwnLimit));
    return result;
  }
}

/** 52 bits, which a number holds in far less memory than a string. */
function keyOf({ event, fields, scene = {}, transcript, before }: Input): number {
  return Number.parseInt(hash('sha1', JSON.stringify([event, fields, scene, transcript, before])).slice(0, 13), 16);
}
