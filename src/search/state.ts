import { basename } from 'node:path';
import type { RunResult } from '../exec/types.ts';
import type { Input } from '../inputs/types.ts';
import type { Written } from '../sandbox/types.ts';
import { distinct } from '../support/lists.ts';
import type { Campaign } from './campaign.ts';
import type { Goal } from './goals.ts';
import { inScene } from './slots.ts';

// What a hook keeps from one call to the next.

const MOST_COUNTS = 8;
/** The count of a first call, as all of a file or as a value in JSON. */
const FIRST_COUNT = /(?<=^|": ?)1(?=\s*([,}]|$))/g;

/** The input, after that many calls like it. */
export function repeated(input: Input, times: number): Input {
  return { ...input, before: Array(times).fill({ event: input.event, fields: input.fields }) };
}

/** A hook that counts its calls may act only on the fiftieth. It gets its own file back, with a number of its source in it. */
export function countGoals(kept: Written, { input, decision }: RunResult, { model }: Campaign): Goal[] {
  const { path, text = '' } = kept;
  if (text.search(FIRST_COUNT) < 0) return [];
  const numbers = distinct(model.code.match(/(?<![\w.>&$-])[1-9]\d{0,2}(?![\w.>])/g) ?? []).map(Number);
  // The hook adds one before or after its test.
  const counts = distinct(numbers.filter((number) => number > 2).flatMap((number) => [number - 1, number]));
  const inputs = (): Input[] =>
    counts
      .slice(0, MOST_COUNTS)
      .map((count) => inScene(input, { files: { [path]: text.replace(FIRST_COUNT, String(count)) } }));
  const isMet = (later: RunResult): boolean => later.decision?.key !== decision?.key;
  return [{ key: `count ${basename(path).replace(/\d+/g, '')}`, rank: 'blind', inputs, isMet }];
}
