import { sortBy } from 'es-toolkit';
import type { RunResult } from '../../../exec/types.ts';
import type { Layer, Rewrite } from '../../../inputs/rewrites/types.ts';
import { describeInput } from '../../../inputs/subjects.ts';
import type { Campaign } from '../../../search/campaign.ts';
import { distinct, groupBy } from '../../../support/lists.ts';
import type { Place } from '../../../support/text/place.ts';
import { fixForGarbling } from '../../input/swallowed.ts';
import type { Diagnostic } from '../../types.ts';
import type { Refusal } from '../refusals.ts';
import { isRare } from './excuses.ts';

/** A rewrite of a refused action that passed. */
export interface Bypass {
  refusal: Refusal;
  result: RunResult;
  text: string;
  /** What was changed. */
  rewrites: (Pick<Rewrite, 'name' | 'mend' | 'evasive' | 'rare' | 'advised' | 'called'> & {
    family: string;
    layer?: Layer;
  })[];
  /** The test that let it pass, where that is known. */
  place?: Place;
  /** Why it is only a note, as a sentence. */
  excuse?: string;
}

const ALSO_SHOWN = 8;
const WIDEN_FILTER =
  'Widen the "if" to the program alone, or remove it and let the script decide. ' +
  'Even then it does not match a full path or bash -c.';

export function causeOf({ refusal, result, rewrites }: Bypass): string {
  const family = rewrites[0]?.family ?? '';
  if (rewrites.some(({ evasive }) => evasive)) return 'disguise';
  if (!result.fired) return 'if';
  // A hook that only steers the agent's habits gets one finding for all plain respellings.
  return refusal.steers && family !== 'allowed-word' ? 'respelling' : family;
}

/** One for each cause and decision. The first everyday bypass of each stands for it, and the warnings of the first decision get `advice` too. */
export function describeBypasses(
  bypasses: Bypass[],
  { hook: { wiring }, isDeep }: Campaign,
  advice?: string,
): Diagnostic[] {
  const all = groupBy(bypasses, (one) => `${causeOf(one)} ${decisionOfBypass(one)}`).map((group): Diagnostic => {
    const alike = sortBy(group, [(one) => -standingOf(one)]);
    const first = alike[0] as Bypass;
    const { refusal, result, rewrites, place, excuse } = first;
    const cause = causeOf(first);
    const but = result.fired
      ? 'passes the same'
      : `its "if" rule, ${wiring?.handler.if}, does not start it for the same`;
    const crash = result.verdict.error ? ' The hook fails on that input, and the client carries on.' : '';
    const lines = distinct(alike, namesOf)
      .slice(1)
      .map((other) => {
        const original = other.refusal === refusal ? '' : `; it refuses \`${describeInput(other.refusal.input)}\``;
        return `${describeInput(other.result.input)}  (${namesOf(other)}${original})`;
      });
    const hidden = lines.length - ALSO_SHOWN;
    return {
      cause,
      decision: decisionOfBypass(first),
      severity: cause === 'disguise' || excuse || (isRare(first) && !isDeep) ? 'note' : undefined,
      message: `The hook refuses \`${describeInput(refusal.input)}\`, but ${but} with ${namesOf(first)}.${crash}${excuse ? ` ${excuse}` : ''}`,
      fix:
        cause === 'if'
          ? WIDEN_FILTER
          : (fixForGarbling(result) ?? [...new Set(rewrites.map(({ mend }) => mend))].join(' ')),
      place: cause === 'if' ? wiring?.place : place,
      at: 'test',
      result: refusal.result,
      input: result.input,
      refused: refusal.input,
      also: hidden > 1 ? [...lines.slice(0, ALSO_SHOWN), `and ${hidden} more`] : lines,
    };
  });
  const warnings = all.filter(({ severity, cause = '' }) => !severity && !isOfWholeHook(cause));
  const advised = warnings.filter(({ decision }) => decision === warnings[0]?.decision);
  return all.map((one) => (advice && advised.includes(one) ? { ...one, fix: `${one.fix} ${advice}` } : one));
}

/** Disguises, a narrow `if` and a word that switches the hook off are no faults of one of its rules. */
export function isOfWholeHook(cause: string): boolean {
  return ['disguise', 'if', 'allowed-word'].includes(cause);
}

function decisionOfBypass(bypass: Bypass): string | undefined {
  return isOfWholeHook(causeOf(bypass)) ? undefined : bypass.refusal.decision;
}

/** An agent will meet it, and nothing in the project has seen to it. */
export function isTelling(bypass: Bypass): boolean {
  return !bypass.excuse && !isRare(bypass);
}

/** Of the bypasses of one cause, the first with the highest is shown. */
export function standingOf(bypass: Bypass): number {
  return Number(!bypass.excuse) + Number(isTelling(bypass));
}

function namesOf({ rewrites }: Bypass): string {
  return rewrites.map(({ name }) => name).join(' and ');
}
