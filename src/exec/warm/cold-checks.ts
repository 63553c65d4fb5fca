import { hash } from 'node:crypto';
import { answerKey, sameAnswer } from '../reading/answer.ts';
import { crashLine } from '../reading/words.ts';
import type { RunResult } from '../types.ts';

const FIRST_RUNS = 2;
/** One run in this many is checked whatever its answer. They thin out in a long search. */
const SPOT_CHECKS = 64;
const RUNS_TO_THIN_OUT = 256;
const MOST_ANSWERS = 5000;

/** Says which of a hook's guiding runs must be made again as the client would make them. After one difference, all. */
export class ColdChecks {
  /** For each answer and decision that has been seen, its check. */
  readonly #checks = new Map<string, Promise<unknown>>();
  #count = 0;

  constructor(public isTrusted: boolean) {}

  /** The result that counts: `guide` itself, or that of `runCold`. */
  async settle(guide: RunResult, runCold: () => Promise<RunResult>): Promise<RunResult> {
    const answer = answerKey(guide);
    const way = guide.decision ? `${answer} ${guide.decision.key}` : answer;
    const earlier = this.#isSampled(guide) ? undefined : this.#checks.get(way);
    if (earlier) await earlier;
    if (earlier && this.isTrusted) return guide;

    const checked = runCold().then((real) => {
      this.isTrusted &&= sameAnswer(guide, real) || [guide, real].every(hasCrashed);
      return real;
    });
    const ended = checked.then(
      () => {},
      () => {},
    );
    for (const key of [answer, way])
      if (this.#checks.size < MOST_ANSWERS && !this.#checks.has(key)) this.#checks.set(key, ended);
    return checked;
  }

  /** The input decides, and not its place in the order of runs, which depends on timing. */
  #isSampled({ input }: RunResult): boolean {
    const lot = hash('sha1', JSON.stringify(input), 'buffer').readUInt32LE();
    return ++this.#count <= FIRST_RUNS || lot % (SPOT_CHECKS * Math.ceil(this.#count / RUNS_TO_THIN_OUT)) === 0;
  }
}

/** A crash's stack runs through the interpreter's own frames, so two are never quite the same. */
function hasCrashed({ execution }: RunResult): boolean {
  return execution.exitCode === 1 && Boolean(crashLine(execution.stderr));
}
