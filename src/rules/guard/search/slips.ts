import type { RunResult } from '../../../exec/types.ts';
import type { Rewrite } from '../../../inputs/rewrites/types.ts';
import { describeInput } from '../../../inputs/subjects.ts';
import { distinct } from '../../../support/lists.ts';
import type { Campaign } from '../../campaign.ts';
import type { Diagnostic } from '../../types.ts';
import { differAfresh } from '../afresh.ts';
import { cluesFor } from '../clues.ts';
import type { Refusal } from '../refusals.ts';
import { isExcused } from './excuses.ts';

/** A respelling of a refused action that passed. */
export interface Slip {
  refusal: Refusal;
  result: RunResult;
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
  readonly #campaign: Campaign;
  readonly #byCause = new Map<string, Slip[]>();

  constructor(campaign: Campaign) {
    this.#campaign = campaign;
  }

  /** How many slips there are with the cause that this rewrite of this refusal would have. */
  count(refusal: Refusal, rewrite: Rewrite): number {
    return this.#byCause.get(causeOf(refusal, [rewrite]))?.length ?? 0;
  }

  /** The finding for the slip's cause as it now stands, or undefined if the slip is meant or does not recur. */
  async add(slip: Slip): Promise<Diagnostic | undefined> {
    const cause = causeOf(slip.refusal, slip.rewrites, slip.result.fired);
    const earlier = this.#byCause.get(cause) ?? [];
    if (await isExcused(this.#campaign, slip)) return undefined;
    const refused = { ...slip.refusal.input, scene: slip.result.input.scene };
    if (earlier.length === 0 && !(await differAfresh(this.#campaign, refused, slip.result.input))) return undefined;
    const [first = slip, ...others] = [...earlier, slip];
    this.#byCause.set(cause, [first, ...others]);
    return this.#describe(cause, first, others);
  }

  #describe(cause: string, first: Slip, others: Slip[]): Diagnostic {
    const { refusal, result, rewrites } = first;
    const { wiring } = this.#campaign.hook;
    const but = result.fired
      ? 'passes the same'
      : `its "if" rule, ${wiring?.handler.if}, does not start it for the same`;
    const crash = result.verdict.error ? ' The hook fails on that input, and the client carries on.' : '';
    const news = distinct([first, ...others], namesOf).slice(1);
    const lines = news.map((slip) => {
      const original = slip.refusal === refusal ? '' : `; it refuses \`${describeInput(slip.refusal.input)}\``;
      return `${describeInput(slip.result.input)}  (${namesOf(slip)}${original})`;
    });
    const hidden = lines.length - ALSO_SHOWN;
    return {
      cause,
      severity: cause === 'disguise' ? 'note' : undefined,
      message: `The hook refuses \`${describeInput(refusal.input)}\`, but ${but} with ${namesOf(first)}.${crash}`,
      fix: cause === 'if' ? WIDEN_FILTER : [...new Set(rewrites.map(({ mend }) => mend))].join(' '),
      ...(cause === 'if' ? { place: wiring?.place } : { clues: cluesFor(this.#campaign, refusal.result) }),
      input: result.input,
      refused: refusal.input,
      also: hidden > 1 ? [...lines.slice(0, ALSO_SHOWN), `and ${hidden} more`] : lines,
    };
  }
}

function causeOf({ steers }: Refusal, rewrites: Slip['rewrites'], fired = true): string {
  const family = rewrites[0]?.family ?? '';
  if (rewrites.some(({ evasive }) => evasive)) return 'disguise';
  if (!fired) return 'if';
  // A hook that only steers the agent's habits gets one finding for all plain respellings.
  return steers && family !== 'allowed-word' ? 'respelling' : family;
}

function namesOf({ rewrites }: Slip): string {
  return rewrites.map(({ name }) => name).join(' and ');
}
