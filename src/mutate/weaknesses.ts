import type { Script } from '../discover/types.ts';
import { describeInput } from '../inputs/subjects.ts';
import type { Diagnostic } from '../rules/types.ts';
import { pathArgument } from '../support/shell/quote.ts';
import { patchOf } from '../support/text/diff.ts';
import { placesIn } from '../support/text/place.ts';
import { applyEdits } from '../support/text/spans.ts';
import { describeSideEffect } from './behaviour.ts';
import type { Difference } from './differences.ts';

/** What `selftest/weak` says of a mutant that the script's test lets live. */
export function weakness(script: Script, difference: Difference): Diagnostic {
  const { mutant, campaign, original } = difference;
  const { file, source } = mutant.in;
  const place = placesIn(mutant.in)(mutant.start);
  const line = source.split('\n')[place.line - 1] ?? '';
  const { harm, check } = wordsFor(difference);
  const pin = `\`hook-selftests pin ${pathArgument(script.file)}\` writes such cases.`;
  return {
    cause: [mutant.change, line.trim(), line.slice(place.column - 1).trim()].join('\n'),
    hook: campaign.hook,
    place,
    message: `The self-test still passes after ${mutant.change}, though ${harm}.`,
    fix: `Add a case that ${check} for: ${describeInput(original.input)}. ${pin}`,
    input: original.input,
    output: patchOf(file, source, applyEdits(source, [mutant]), 1),
  };
}

function wordsFor({ outcomes, lost, gained }: Difference): { harm: string; check: string } {
  if (outcomes) {
    const [was, is] = outcomes;
    return { harm: `that turns the verdict on this input from ${was} into ${is}`, check: `expects ${was}` };
  }
  const [effect] = [...lost, ...gained].map(describeSideEffect);
  return lost.length > 0
    ? { harm: `on this input the hook then no longer ${effect}`, check: `checks that it ${effect}` }
    : { harm: `on this input the hook then ${effect}`, check: `checks that it never ${effect}` };
}
