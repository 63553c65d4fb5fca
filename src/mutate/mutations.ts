import type { Language, Script } from '../discover/types.ts';
import type { Campaign } from '../search/campaign.ts';
import { outlineOf } from '../source/languages/index.ts';
import type { Outline } from '../source/outline.ts';
import { testBlock } from '../source/test-block.ts';
import { distinct } from '../support/lists.ts';
import { applyEdits, contains, excerpt, textOf } from '../support/text/spans.ts';
import { decisionMutations, exitCodeMutations, loopGuardMutations } from './operators/decisions.ts';
import { listMutations } from './operators/lists.ts';
import { patternMutations } from './operators/patterns.ts';
import { constantConditions, removedCalls } from './operators/removals.ts';
import type { Mutant, Mutation, Overlay } from './types.ts';

// The narrowest first: an input that shows one of them tends to show several broader ones as well.
const OPERATORS = [
  patternMutations,
  listMutations,
  loopGuardMutations,
  decisionMutations,
  exitCodeMutations,
  constantConditions,
  removedCalls,
];

/** Those of the script, and one for each decision that they leave untouched, wherever its pattern stands. */
export function mutantsOf(script: Script, outline: Outline, campaigns: Campaign[]): Mutant[] {
  const own = mutationsOf(script.language, script.source, outline).map((mutation) => ({ ...mutation, in: script }));
  const isCovered = (broken: Mutant): boolean =>
    broken.in.path === script.path && own.some((mutant) => contains(mutant, broken));
  const broken = distinct(campaigns.flatMap(brokenPatterns), (mutant) => `${mutant.in.path} ${mutant.start}`);
  return [...broken.filter((mutant) => !isCovered(mutant)), ...own];
}

/** Every small change that leaves the script's test alone and its syntax whole. */
export function mutationsOf(language: Language, source: string, outline: Outline): Mutation[] {
  const test = testBlock(source, outline);
  const outside = OPERATORS.flatMap((operator) => operator(source, outline, language)).filter(
    (mutation) => !test.some(({ start, end }) => start < mutation.end && mutation.start < end),
  );
  const byEdit = new Map(outside.map((mutation) => [`${mutation.start} ${mutation.end} ${mutation.text}`, mutation]));
  return [...byEdit.values()].filter((mutation) => outlineOf(language, applyEdits(source, [mutation])));
}

export function overlayOf(mutant: Mutant): Overlay {
  return { [mutant.in.path]: applyEdits(mutant.in.source, [mutant]) };
}

/** The pattern behind each decision, made to match nothing. */
function brokenPatterns({ decisions }: Campaign): Mutant[] {
  return [...decisions.values()].flatMap(({ decision: { test } }) => {
    const token = test?.in.path ? test.in.tokens.find(({ start }) => start === test.offset) : undefined;
    if (!test || !token) return [];
    const { source } = test.in;
    const [, mark = ''] = /^(?:[a-z]{0,2}(?=["']))?(["'`/]).*\1[a-z]*$/s.exec(textOf(source, token)) ?? [];
    const change = `breaking the pattern ${excerpt(source, token)}`;
    return { in: test.in, start: token.start, end: token.end, text: `${mark}never-matched${mark}`, change };
  });
}
