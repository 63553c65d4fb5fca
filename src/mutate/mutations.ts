import type { Language } from '../discover/types.ts';
import { outlineOf } from '../source/languages/index.ts';
import type { Outline } from '../source/outline.ts';
import { testBlock } from '../source/test-block.ts';
import { applyEdits } from '../support/text/spans.ts';
import { decisionMutations, exitCodeMutations, flippedConditions, loopGuardMutations } from './operators/decisions.ts';
import { listMutations } from './operators/lists.ts';
import { patternMutations } from './operators/patterns.ts';
import type { Mutation } from './types.ts';

// The narrowest first: an input that shows one of them tends to show several broader ones as well.
const OPERATORS = [
  patternMutations,
  listMutations,
  loopGuardMutations,
  decisionMutations,
  exitCodeMutations,
  flippedConditions,
];

/** Every small change that leaves the script's test alone and its syntax whole. */
export function mutationsOf(language: Language, source: string, outline: Outline): Mutation[] {
  const test = testBlock(source, outline);
  const outside = OPERATORS.flatMap((operator) => operator(source, outline)).filter(
    (mutation) => !test.some(({ start, end }) => start < mutation.end && mutation.start < end),
  );
  const byEdit = new Map(outside.map((mutation) => [`${mutation.start} ${mutation.end} ${mutation.text}`, mutation]));
  return [...byEdit.values()].filter((mutation) => outlineOf(language, applyEdits(source, [mutation])));
}
