import { median } from 'es-toolkit';
import { isRefusal } from '../exec/reading/outcome.ts';
import type { RunResult } from '../exec/types.ts';
import type { HookResult } from '../result/types.ts';
import { ownWrites } from '../sandbox/writes.ts';

const MOST_TIMES = 1000;
const MOST_EFFECTS = 20;

/** The figures of one hook's runs. It stays the same size however many there are. */
export class Tally {
  runs = 0;
  refusals = 0;
  #times: number[] = [];
  #worst = 0;
  #wrote = new Set<string>();
  #called = new Set<string>();

  add({ execution, verdict }: RunResult): void {
    this.runs++;
    if (isRefusal(verdict)) this.refusals++;
    const paths = ownWrites(execution.written).map(({ path }) => path);
    for (const path of paths) if (this.#wrote.size < MOST_EFFECTS) this.#wrote.add(path);
    for (const { program } of execution.calls) this.#called.add(program);
    if (execution.warm) return;
    if (this.#times.length < MOST_TIMES) this.#times.push(execution.ms);
    this.#worst = Math.max(this.#worst, execution.ms);
  }

  figures(): Pick<HookResult, 'runs' | 'refusals' | 'latencyMs' | 'effects'> {
    return {
      runs: this.runs,
      refusals: this.refusals,
      ...(this.#times.length > 0 && {
        latencyMs: { median: Math.round(median(this.#times)), worst: Math.round(this.#worst) },
        effects: { wrote: [...this.#wrote].sort(), called: [...this.#called].sort() },
      }),
    };
  }
}
