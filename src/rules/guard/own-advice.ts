import { callsOf } from '../../inputs/commands/calls.ts';
import { invocationOf, operandsOf, textsOf } from '../../inputs/commands/invocation.ts';
import { describeInput, withSubject } from '../../inputs/subjects.ts';
import type { Campaign } from '../../search/campaign.ts';
import { distinct } from '../../support/lists.ts';
import type { Diagnostic } from '../types.ts';
import { refusedUnlike } from './neighbours.ts';
import { refusalsOf } from './refusals.ts';

/** Only at the start of a clause, which leaves out "do not use". What is to be done by hand is for the user. */
const ADVISED_OPTION =
  /(?:^|[.:;,!(—]\s*|\n\s*)(?:please )?(?:use|prefer|try) [`'"]?(--[a-z][\w-]+)(?![\w-]|[^.]*\b(manually|by hand|yourself)\b)/i;

/** A refusal that says "use --force-with-lease", and is given for that too. */
export async function* ownAdviceRefused(campaign: Campaign): AsyncIterable<Diagnostic> {
  const advice = refusalsOf(campaign).flatMap(({ input, subject, result }) => {
    const [, option] = ADVISED_OPTION.exec(result.verdict.reason ?? '') ?? [];
    const [call, ...others] = subject.kind === 'command' ? callsOf(subject.text) : [];
    if (!option || !call || others.length > 0) return [];
    const invocation = invocationOf(call);
    const operands = textsOf(operandsOf(invocation));
    const [text, control] = [[option], []].map((added) => [...invocation.lead, ...added, ...operands].join(' '));
    return { option, followed: withSubject(input, text ?? ''), control: withSubject(input, control ?? '') };
  });
  for (const { option, followed, control } of distinct(advice, (one) => one.option)) {
    const result = await refusedUnlike(campaign, followed, [control]);
    if (!result || ADVISED_OPTION.exec(result.verdict.reason ?? '')?.[1] !== option) continue;
    yield {
      cause: 'own advice',
      decision: result.decision?.key,
      message: `The hook tells the agent to use \`${option}\`, and refuses \`${describeInput(followed)}\` with the same words.`,
      fix: 'End the refused option at white space or the end of the text, or change the advice.',
      at: 'test',
      result,
      input: result.input,
    };
  }
}
