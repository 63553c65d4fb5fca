import { hash } from 'node:crypto';
import { sumBy } from 'es-toolkit';
import type { RunResult } from '../../exec/types.ts';
import type { Input } from '../../inputs/types.ts';

/** Enough for any default run. A deep search goes on past these, but forgets what it has seen. */
const MOST_TRIALS = 1500;
const MOST_CHARACTERS = 8_000_000;

/** One hook's results, in the order asked, so that the same input is run once. */
export class TrialLog {
  readonly #pending = new Map<number, Promise<RunResult>>();
  readonly #kept: (RunResult | undefined)[] = [];
  readonly #seen = new Set<number>();
  #characters = 0;

  get results(): RunResult[] {
    return this.#kept.filter((result) => result !== undefined);
  }

  has(input: Input): boolean {
    return this.#seen.has(keyOf(textOf(input)));
  }

  /** `run` is told whether the input is new. */
  once(input: Input, run: (isNew: boolean) => Promise<RunResult>): Promise<RunResult> {
    const text = textOf(input);
    const key = keyOf(text);
    const known = this.#pending.get(key);
    if (known) return known;

    const result = run(!this.#seen.has(key));
    this.#seen.add(key);
    if (this.#kept.length >= MOST_TRIALS || this.#characters > MOST_CHARACTERS) return result;
    const position = this.#kept.push(undefined) - 1;
    this.#pending.set(key, result);
    result.then(
      (done) => {
        this.#kept[position] = done;
        this.#characters += text.length + done.execution.stdout.length + done.execution.stderr.length;
        this.#characters += sumBy(done.execution.written, (file) => file.text?.length ?? 0);
      },
      () => {
        this.#pending.delete(key);
        this.#seen.delete(key);
      },
    );
    return result;
  }
}

function textOf({ event, fields, scene = {}, transcript }: Input): string {
  return JSON.stringify([event, fields, scene, transcript]);
}

/** 52 bits, which a number holds in far less memory than a string. */
function keyOf(text: string): number {
  return Number.parseInt(hash('sha1', text).slice(0, 13), 16);
}
