import { BudgetExhausted, unlessExhausted } from '../../rules/campaign.ts';
import type { CheckOptions } from '../options.ts';

const QUICK = { runs: 300, seconds: 20 };
const DEEP_SECONDS = 60;
export const UNLIMITED = { runs: Number.POSITIVE_INFINITY, seconds: Number.POSITIVE_INFINITY };

export interface Allowance {
  runs: number;
  /** Of the hook's own running time. */
  seconds: number;
  /** A time on the clock of `performance.now()`. */
  deadline?: number;
}

export function allowanceFor({ command, time, runs }: CheckOptions): Allowance {
  if (command !== 'fuzz') return QUICK;
  const seconds = time ?? (runs === undefined ? DEEP_SECONDS : undefined);
  return { ...UNLIMITED, ...(runs && { runs }), deadline: seconds && performance.now() + seconds * 1000 };
}

/** What one hook has used of its runs and its time. */
export class Budget {
  #runs = 0;
  #ms = 0;
  #pauseAtMs = Number.POSITIVE_INFINITY;
  #wasHurried = false;
  /** Why the hook gets no more runs. */
  cutShort?: string;

  constructor(
    private readonly allowance: Allowance,
    private readonly signal?: AbortSignal,
  ) {}

  get runsLeft(): number {
    return Math.max(0, this.allowance.runs - this.#runs);
  }

  takeRun(): void {
    if (this.runsLeft === 0) throw new BudgetExhausted();
    this.#runs++;
  }

  takeTime(ms: number): void {
    this.#ms += ms;
  }

  /** Does work that may use only part of the time, so that a slow hook still reaches the stages after it. */
  async within(share: number, work: () => Promise<unknown>): Promise<void> {
    const { seconds } = this.allowance;
    this.#pauseAtMs = seconds * share * 1000;
    await asFarAsPossible(work);
    if (this.#ms > this.#pauseAtMs) this.#wasHurried = true;
    this.#pauseAtMs = Number.POSITIVE_INFINITY;
  }

  /** Why the hook got fewer runs than it should have. */
  get shortfall(): string | undefined {
    return (
      this.cutShort ?? (this.#wasHurried ? `it is too slow for all inputs in ${this.allowance.seconds} s` : undefined)
    );
  }

  get isOver(): boolean {
    const { seconds, deadline = Number.POSITIVE_INFINITY } = this.allowance;
    if (this.#ms > seconds * 1000) this.cutShort ??= `it has used ${seconds} s`;
    if (this.signal?.aborted) this.cutShort ??= 'the run was interrupted';
    return this.cutShort !== undefined || this.#ms > this.#pauseAtMs || performance.now() > deadline;
  }
}

/** Does the work as far as the budget goes. */
export async function asFarAsPossible(work: () => Promise<unknown>): Promise<void> {
  await work().catch(unlessExhausted);
}

/** What an experiment yields before the budget ends it. */
export async function* untilSpent<T>(experiment: AsyncIterable<T> | undefined): AsyncIterable<T> {
  try {
    if (experiment) yield* experiment;
  } catch (error) {
    unlessExhausted(error);
  }
}
