import { sortBy } from 'es-toolkit';
import { spotOfTest } from '../../exec/decision.ts';
import { sameAnswer } from '../../exec/reading/answer.ts';
import type { Comparison } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';
import type { Input } from '../../inputs/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { comparisonGoals, outcomeKey } from '../../search/goals.ts';
import { lineKey, placeOfSpot } from '../../source/spots.ts';
import { groupBy } from '../../support/lists.ts';
import { matches } from '../../support/patterns/match.ts';
import { ON_BASH } from '../examples.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { refusedByGrep } from './dead-test/grep.ts';
import { MISTAKES } from './dead-test/mistakes.ts';
import type { Suspicion, Tested } from './dead-test/types.ts';

const MOST_SUSPECTS = 24;
const MOST_RUNS = 4;
const MOST_INPUTS = 3;

const guardWith = (pattern: string): string => `#!/usr/bin/env python3
import json, sys
command = json.load(sys.stdin)["tool_input"]["command"].lower()
if "${pattern}" in command:
    print("Write a migration instead.", file=sys.stderr)
    sys.exit(2)
`;

export const deadTest: Rule = {
  id: 'input/dead-test',
  severity: 'warning',
  summary: 'A test in the hook does not match the very text that it names.',
  about: `The hook then treats that text like any other, and nothing shows it. These mistakes are looked for:

- A pattern or glob is compared as plain text: \`"git push.*--force" in command\`, \`[[ $file =~ "\\.pem$" ]]\`, or \`a|b\` in a grep without \`-E\`.
- The pattern's backslashes are used up: \`"\\bsudo"\` in Python, \`[[ $c =~ git\\s+push ]]\`, \`new RegExp('git\\s+push')\`.
- grep rejects the pattern, takes it for an option, or lacks its syntax, such as \`\\d\` and \`(?!\`. The machine's own grep is asked.
- The text was put in lower case, and the pattern has capitals.
- The text still has its JSON quotes, since jq was called without \`-r\`, or it is the whole payload and the pattern is anchored.
- A file's ending is compared with its dot on one side only.

The hook is sent what the test names. It counts only if the test is made and fails, no other takes its place, and the answer is
the same as without that text. Where several tests have one mistake, the first is a warning and the others are notes.`,
  example: {
    fires: { wire: ON_BASH, script: guardWith('DROP TABLE') },
    mended: { script: guardWith('drop table') },
  },

  async *experiment(campaign) {
    let suspects = 0;
    for (const runs of failedTests(campaign)) {
      const { tested, suspicion } = (await suspectAmong(runs, campaign)) ?? {};
      if (!tested || !suspicion) continue;
      if (++suspects > MOST_SUSPECTS) return;
      const input = await missedInput(tested, suspicion, campaign);
      if (input) yield describe(tested.test, suspicion, input, campaign);
    }
  },
};

/** For each test of the hook's own, the first runs in which it failed. Those have the most ordinary inputs. */
function failedTests({ results }: Campaign): Tested[][] {
  const all = sortBy(results, [({ input }) => Number(input.invented ?? false)]).flatMap(
    (result) => result.trace?.comparisons.flatMap((test) => (test.result === false ? { result, test } : [])) ?? [],
  );
  return groupBy(all, ({ test }) => outcomeKey(test)).map((runs) =>
    runs
      .slice(0, MOST_RUNS)
      .filter(({ test, result }) => !JSON.stringify(result.input.scene ?? '').includes(test.written)),
  );
}

async function suspectAmong(
  runs: Tested[],
  campaign: Campaign,
): Promise<{ tested: Tested; suspicion: Suspicion } | undefined> {
  for (const tested of runs) {
    const [suspicion] = MISTAKES.flatMap((mistake) => mistake(tested, campaign) ?? []);
    if (suspicion) return { tested, suspicion };
  }
  const [tested] = runs;
  const suspicion = tested && (await refusedByGrep(tested, campaign));
  return suspicion && { tested, suspicion };
}

/** An input with what the test names, which the hook treats like the one without. */
async function missedInput(
  { result, test }: Tested,
  { meant, subjectOf = (text) => text, shows = (seen) => !seen.result }: Suspicion,
  campaign: Campaign,
): Promise<Input | undefined> {
  const isNamed = ({ subject }: Comparison): boolean =>
    subject !== undefined && matches(meant, subjectOf(subject), 'im');
  const wanted = { ...test, pattern: meant, subject: test.subject && subjectOf(test.subject) };
  const [goal] = comparisonGoals(result, [wanted], campaign);
  // A test of what never changes, such as the tool's name, has no run without the text to compare with.
  if (isNamed(test) && wanted.subject === test.subject) return undefined;
  const inputs = isNamed(test) ? [result.input] : (goal?.inputs() ?? []);
  for (const input of inputs.slice(0, MOST_INPUTS)) {
    const sent = await campaign.try(input, { trace: true });
    const tests = sent.trace?.comparisons ?? [];
    const seen = tests.find((one) => isSameTest(one, test) && isNamed(one));
    if (!seen || !shows(seen, sent)) continue;
    if (hasStandIn(seen, sent, result) || workOf(sent) !== workOf(result)) return undefined;
    const [one, other] = await campaign.tryAll([sent.input, result.input], { cold: true });
    return one && sameAnswer(one, other) ? sent.input : undefined;
  }
  return undefined;
}

function isSameTest(one: Comparison, other: Comparison): boolean {
  return outcomeKey(one, false) === outcomeKey(other, false);
}

/** Another test, beside this one or after it, holds for the new text alone. */
function hasStandIn(seen: Comparison, sent: RunResult, before: RunResult): boolean {
  const known = new Set(before.trace?.comparisons.map((one) => outcomeKey(one)));
  const tests = sent.trace?.comparisons ?? [];
  return tests
    .slice(tests.findIndex((one) => lineKey(one) === lineKey(seen)))
    .some((one) => one.result && !isSameTest(one, seen) && !known.has(outcomeKey(one)));
}

/** A stub leaves no mark on an answer. */
function workOf({ decision }: RunResult): string | undefined {
  return decision?.kind === 'starts' ? decision.key : decision?.kind;
}

function describe(
  test: Comparison,
  { cause, why, fix, written = test.written }: Suspicion,
  input: Input,
  { model }: Campaign,
): Diagnostic {
  const spot = spotOfTest({ ...test, written }, model);
  return {
    cause,
    decision: written,
    message: `The test for \`${written}\` misses this input, which the hook then treats like any other. ${why}`,
    fix,
    place: spot && placeOfSpot(spot),
    input,
  };
}
