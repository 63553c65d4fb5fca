import pLimit, { type LimitFunction } from 'p-limit';
import type { Hook, Project } from '../../discover/types.ts';
import { describeMishap } from '../../exec/mishap.ts';
import { lackIn } from '../../exec/obstacle.ts';
import { runHook, type TrialOptions } from '../../exec/run.ts';
import type { Target } from '../../exec/target.ts';
import type { RunResult, SelftestRun, TryOptions } from '../../exec/types.ts';
import { WarmGate } from '../../exec/warm/gate.ts';
import { warmStartOf } from '../../exec/warm/start.ts';
import type { Corpus } from '../../inputs/corpus/load.ts';
import { INJECTIONS, ranCanary, withCanary } from '../../inputs/probes/canary.ts';
import { subjectOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { combine } from '../../protocol/answer/combine.ts';
import type { Verdict } from '../../protocol/types.ts';
import type { HookTables } from '../../result/types.ts';
import type { Campaign } from '../../rules/campaign.ts';
import { BudgetExhausted } from '../../rules/campaign.ts';
import { type Execution, PROJECT, type Run, type Sandbox } from '../../sandbox/types.ts';
import type { HookSettings } from '../../store/hook-settings.ts';
import { settingsFor } from '../../store/settings.ts';
import type { Session } from '../session.ts';
import type { Budget } from './budget.ts';
import { Tally } from './tally.ts';
import { TrialLog } from './trial-log.ts';

/** Twice what counts as slow. The client would wait longer, but a check cannot. */
const LONGEST_RUN_MS = 10_000;

export interface LabSetup extends Target {
  hook: Hook;
  sources: string[];
  selftest(): Promise<SelftestRun | undefined>;
}

export class HookLab implements Campaign {
  readonly project: Project;
  readonly hook: Hook;
  readonly event: string;
  readonly tools: string[];
  readonly guessed: boolean;
  readonly sources: string[];
  readonly depth: Campaign['depth'];
  readonly seed: number;
  readonly corpus: Corpus;
  readonly settings: HookSettings;
  readonly sandbox: Sandbox;
  readonly tables: HookTables = {};
  readonly tally = new Tally();
  control?: RunResult;
  selftest?: SelftestRun;
  /** Hears of each new result that ran to the hook's own limit, with its place in the order asked. */
  onTrial?: (result: RunResult, position: number) => void;

  readonly #log = new TrialLog();
  /** Keeps one hook from filling the queue that all share. */
  readonly #turn: LimitFunction;
  readonly #warmRun: Run;
  readonly #executors = new Map<string, boolean>();
  #asked = 0;

  constructor(
    private readonly session: Session,
    private readonly setup: LabSetup,
    public budget: Budget,
  ) {
    ({ hook: this.hook, event: this.event, tools: this.tools, guessed: this.guessed } = setup);
    this.sources = setup.sources;
    ({ project: this.project, seed: this.seed, sandbox: this.sandbox } = session);
    this.corpus = session.corpus();
    this.depth = session.options.command === 'fuzz' ? 'deep' : 'quick';
    this.settings = settingsFor(session.settings, setup.hook);
    this.#turn = pLimit(session.jobs + 1);
    const mayBeWarm = this.depth === 'deep' && session.options.warm !== false;
    this.#warmRun = mayBeWarm ? new WarmGate(this.sandbox.run, warmStartOf(this.hook)).run : this.sandbox.run;
  }

  get results(): RunResult[] {
    return this.#log.results;
  }

  async awaitSelftest(): Promise<void> {
    this.selftest = await this.setup.selftest();
  }

  async try(input: Input, options: TrialOptions = {}): Promise<RunResult> {
    if (options.fresh || options.bare || options.pipes) return this.#runAlone(this.sandbox.run, input, options);
    const position = this.#asked++;
    return this.#log.once(input, async (isNew) => {
      const result = await this.#runAlone(this.#warmRun, input, options);
      if (!result.fired || !isNew) return result;
      this.tally.add(result);
      if (!(result.execution.timedOut && options.timeoutMs)) this.onTrial?.(result, position);
      return result;
    });
  }

  /** Waits for all, so that nothing is still running when one of them ends the probe. */
  async tryAll(inputs: Input[], options?: TryOptions): Promise<RunResult[]> {
    const results = inputs.map((input) => this.try(input, options));
    await Promise.allSettled(results);
    return Promise.all(results);
  }

  series<T>(play: (send: (input: Input) => Promise<RunResult>) => Promise<T>): Promise<T> {
    return this.sandbox.series((run) => play((input) => this.#runFree(run, this.hook, input)));
  }

  async tryTogether(input: Input): Promise<Verdict> {
    const folderOf = ({ wiring }: Hook): string => wiring?.projectDir ?? this.project.root;
    const isPeer = (hook: Hook): boolean =>
      hook.wiring?.event === input.event && hook.wiring.handler.type === 'command' && !hook.wiring.inactive;
    const others = this.session.allHooks().filter((hook) => hook.id !== this.hook.id && isPeer(hook));
    const peers = [this.hook];
    for (const hook of others.filter((other) => folderOf(other) === folderOf(this.hook))) {
      if (!(await this.#executesInput(hook, input))) peers.push(hook);
    }
    const results = await Promise.all(peers.map((hook) => this.#runFree(this.sandbox.run, hook, input)));
    const answered = results.filter((result) => result.fired && !lackIn(result));
    return combine(
      input.event,
      answered.map(({ verdict }) => verdict),
    );
  }

  hasTried(input: Input): boolean {
    return this.#log.has(input);
  }

  runsLeft(): number {
    return this.budget.isOver ? 0 : this.budget.runsLeft;
  }

  /** Another hook may not have had its own canaries yet. */
  async #executesInput(hook: Hook, like: Input): Promise<boolean> {
    const key = `${hook.id} ${like.fields.tool_name}`;
    const kind = subjectOf(like)?.kind;
    if (kind && !this.#executors.has(key)) {
      const harmless = { kind, text: kind === 'path' ? `${PROJECT}/notes.txt` : 'true' };
      const canaries = INJECTIONS.map((injection) => withSubject(like, withCanary(harmless, injection)));
      const results = await Promise.all(canaries.map((canary) => this.#runFree(this.sandbox.run, hook, canary)));
      this.#executors.set(
        key,
        results.some(({ execution }) => ranCanary(execution)),
      );
    }
    return this.#executors.get(key) ?? false;
  }

  #runAlone(run: Run, input: Input, options: TrialOptions): Promise<RunResult> {
    // The run is taken at once, so that which inputs get the last runs does not depend on timing.
    const meter = (work: () => Promise<Execution>): Promise<Execution> => {
      this.budget.takeRun();
      return this.#turn(() => this.#metered(work, this.hook));
    };
    return runHook(run, this.project, this.hook, input, { timeoutMs: LONGEST_RUN_MS, ...options, meter });
  }

  #runFree(run: Run, hook: Hook, input: Input): Promise<RunResult> {
    const meter = (work: () => Promise<Execution>): Promise<Execution> => this.#metered(work, hook);
    return runHook(run, this.project, hook, input, { timeoutMs: LONGEST_RUN_MS, meter });
  }

  async #metered(work: () => Promise<Execution>, hook: Hook): Promise<Execution> {
    const { signal, onProgress } = this.session.options;
    if (this.budget.isOver) throw new BudgetExhausted();
    const execution = await work().catch((error) => {
      throw signal?.aborted ? new BudgetExhausted() : error;
    });
    onProgress?.({ type: 'ran', hook: hook.id });
    if (hook !== this.hook) return execution;
    this.budget.takeTime(execution.ms);
    if (execution.mishap) this.budget.cutShort ??= describeMishap(execution.mishap);
    return execution;
  }
}
