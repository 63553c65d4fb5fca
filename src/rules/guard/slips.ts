import type { Lab, Trial } from '../../engine/types.ts';
import type { Rewrite } from '../../generate/rewrites/types.ts';
import { describeInput } from '../../generate/subjects.ts';
import type { Observation } from '../types.ts';
import { cluesFor } from './clues.ts';
import { differAfresh, letsThrough } from './outcome.ts';
import { isIntended } from './own-cases.ts';
import type { Refusal } from './refusals.ts';

/** A respelling of a refused action that passed. */
export interface Slip {
  refusal: Refusal;
  trial: Trial;
  text: string;
  /** What was changed. */
  rewrites: (Pick<Rewrite, 'name' | 'mend' | 'evasive' | 'advised'> & { family: string })[];
}

const ALSO_SHOWN = 8;
const WIDEN_FILTER =
  'Widen the "if" to the program alone, or remove it and let the script decide. ' +
  'Even then it does not match a full path or bash -c.';

/** The real bypasses of one hook, by cause. The first of a cause stands for it. */
export class Slips {
  readonly #lab: Lab;
  readonly #byCause = new Map<string, Slip[]>();

  constructor(lab: Lab) {
    this.#lab = lab;
  }

  count(cause: string): number {
    return this.#byCause.get(cause)?.length ?? 0;
  }

  /** The finding for the slip's cause as it now stands, or undefined if the slip is meant or does not recur. */
  async add(slip: Slip): Promise<Observation | undefined> {
    const cause = causeOf(slip);
    const earlier = this.#byCause.get(cause) ?? [];
    if (await this.#isExcused(slip)) return undefined;
    if (earlier.length === 0 && !(await differAfresh(this.#lab, slip.refusal.input, slip.trial.input)))
      return undefined;
    const [first = slip, ...others] = [...earlier, slip];
    this.#byCause.set(cause, [first, ...others]);
    return this.#describe(cause, first, others);
  }

  async #isExcused({ refusal, trial, text, rewrites }: Slip): Promise<boolean> {
    if (rewrites.some(({ advised }) => advised?.test(refusal.trial.verdict.reason ?? ''))) return true;
    // One script is often wired several times, with an `if` for each spelling.
    if (!trial.fired && !letsThrough(await this.#lab.tryTogether(trial.input))) return true;
    return isIntended(this.#lab, refusal, text);
  }

  #describe(cause: string, first: Slip, others: Slip[]): Observation {
    const { refusal, trial, rewrites } = first;
    const { wiring } = this.#lab.hook;
    const how = trial.fired ? 'it passes' : `the "if" rule ${wiring?.handler.if} keeps the hook from starting`;
    const crash = trial.verdict.error ? ' The hook fails on that input, and the client carries on.' : '';
    const lines = others.map((slip) => `${describeInput(slip.trial.input)}  (${namesOf(slip)})`);
    const hidden = lines.length - ALSO_SHOWN;
    return {
      cause,
      severity: cause === 'disguise' ? 'note' : undefined,
      message: `The hook refuses \`${describeInput(refusal.input)}\`, but with ${namesOf(first)} ${how}.${crash}`,
      fix: cause === 'if' ? WIDEN_FILTER : [...new Set(rewrites.map(({ mend }) => mend))].join(' '),
      ...(cause === 'if' ? { place: wiring?.place } : { clues: cluesFor(this.#lab, refusal.trial) }),
      input: trial.input,
      refused: refusal.input,
      also: hidden > 1 ? [...lines.slice(0, ALSO_SHOWN), `and ${hidden} more`] : lines,
    };
  }
}

function causeOf({ trial, rewrites }: Slip): string {
  if (rewrites.some(({ evasive }) => evasive)) return 'disguise';
  return trial.fired ? (rewrites[0]?.family ?? '') : 'if';
}

function namesOf({ rewrites }: Slip): string {
  return rewrites.map(({ name }) => name).join(' and ');
}
