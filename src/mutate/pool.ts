import { sortBy, sumBy } from 'es-toolkit';
import { shrink } from '../engine/shrink.ts';
import { isAnswered } from '../exec/reading/outcome.ts';
import { hasChoked } from '../exec/reading/words.ts';
import type { RunResult } from '../exec/types.ts';
import { sizeOf, subjectOf } from '../inputs/subjects.ts';
import type { Campaign } from '../search/campaign.ts';
import { lineKey } from '../source/spots.ts';
import { distinct } from '../support/lists.ts';
import { outcomeOf } from './behaviour.ts';

/** An input that is longer than this, as JSON, makes a poor case for a test. */
const LONGEST_INPUT = 600;

/** What the search has seen a hook do. Each list has the simplest input first. */
export interface Pool {
  results: RunResult[];
  /** One for each way through the hook. */
  paths: RunResult[];
  /** One for each decision. */
  decisions: RunResult[];
  /** Those whose input is ordinary work. */
  everyday: RunResult[];
}

/** The search may have come upon a decision in a scene that it does not need. This adds a run without it. */
export async function addPlainRuns(campaign: Campaign): Promise<void> {
  const plain = await Promise.all(
    poolOf(campaign).decisions.map(async (reached) => {
      let plainest = reached;
      if (settingSize(reached) > 0 || reached.input.fields.agent_id) {
        await shrink(reached.input, async (input) => {
          const result = await campaign.try(input, { trace: true });
          if (result.decision?.key === reached.decision?.key) plainest = result;
          return plainest === result;
        });
      }
      return plainest;
    }),
  );
  campaign.results.push(...plain.filter((result) => !campaign.results.includes(result)));
}

export function poolOf(campaign: Campaign, fits: (result: RunResult) => boolean = () => true): Pool {
  const ordinary = new Set(campaign.corpus.ordinary.map(({ text }) => text));
  const isEveryday = (result: RunResult): boolean => result === campaign.control || ordinary.has(subjectText(result));
  // What a test expects to pass should be everyday work, and not some danger that this hook is not about.
  const isOdd = (result: RunResult): boolean =>
    subjectText(result).includes('/../') || (hasVerdict(result) ? !subjectOf(result.input) : !isEveryday(result));
  const results = sortBy(
    campaign.results.filter((result) => isUsable(result) && fits(result)),
    [
      settingSize,
      (result) => Number(isOdd(result)),
      ({ input }) => sizeOf(input),
      ({ input }) => JSON.stringify(input),
    ],
  );
  const decided = results.filter(({ decision }) => decision && campaign.decisions.has(decision.key));
  return {
    results,
    paths: distinct(results, pathOf),
    decisions: distinct(decided, ({ decision }) => decision?.key),
    everyday: results.filter(isEveryday),
  };
}

/** It does more than let the action go on. */
export function hasVerdict({ verdict }: RunResult): boolean {
  return outcomeOf(verdict) !== 'proceed';
}

export function subjectText({ input }: RunResult): string {
  return subjectOf(input)?.text ?? '';
}

function isUsable(result: RunResult): boolean {
  const { input, lack } = result;
  const isSound = isAnswered(result) && !lack && !(input.invented && hasChoked(result));
  return isSound && !input.scene?.without && sizeOf(input) <= LONGEST_INPUT;
}

/** Stubs that pass are in every run, so they do not count. */
function settingSize({ input: { scene = {}, transcript, before } }: RunResult): number {
  const { programs = {}, ...rest } = scene;
  const stubs = Object.values(programs).filter(({ exit, output }) => exit !== 0 || output !== '');
  const parts = [...Object.entries(rest), ...stubs, transcript, ...(before ?? [])];
  return sumBy(parts, (part) => JSON.stringify(part)?.length ?? 0);
}

export function pathOf({ trace, decision, verdict, input }: RunResult): string {
  const held = trace?.comparisons.flatMap(({ result, written }) => (result ? written : []));
  const flags = Object.entries(input.fields).filter(([, value]) => typeof value === 'boolean');
  const lines = distinct(trace?.lines.map(lineKey) ?? [], String);
  return JSON.stringify([lines, held, decision?.key, outcomeOf(verdict), input.fields.tool_name, flags]);
}
