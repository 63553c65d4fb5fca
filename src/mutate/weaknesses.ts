import type { Script } from '../discover/types.ts';
import { describeInput } from '../inputs/subjects.ts';
import type { Diagnostic } from '../rules/types.ts';
import { pathArgument } from '../support/shell/quote.ts';
import { patchOf } from '../support/text/diff.ts';
import { placesIn } from '../support/text/place.ts';
import { applyEdits } from '../support/text/spans.ts';
import { outcomeOf } from './pool.ts';
import type { Witness } from './witness.ts';

/** What `selftest/weak` says of each mutant that survived and has a witness. */
export function weaknesses(script: Script, witnesses: Witness[]): Diagnostic[] {
  const placeAt = placesIn(script);
  const lines = script.source.split('\n');
  return witnesses.map(({ mutation, campaign, original, mutant }) => {
    const place = placeAt(mutation.start);
    const line = lines[place.line - 1] ?? '';
    const [was, is] = [original, mutant].map(({ verdict }) => outcomeOf(verdict));
    return {
      cause: [mutation.change, line.trim(), line.slice(place.column - 1).trim()].join('\n'),
      hook: campaign.hook,
      place,
      message: `The self-test still passes after ${mutation.change}, though that turns the verdict on this input from ${was} into ${is}.`,
      fix: `Add a case that expects ${was} for: ${describeInput(original.input)}. \`hook-selftests pin ${pathArgument(script.file)}\` writes such cases.`,
      input: original.input,
      output: patchOf(script.file, script.source, applyEdits(script.source, [mutation]), 1),
    };
  });
}
