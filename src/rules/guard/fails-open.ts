import { passed, refuses } from '../../exec/reading/outcome.ts';
import { isCommit } from '../../inputs/commands/commit.ts';
import { LARGE_FILLER, ODD_FILLERS, PLAIN_FILLER, padded } from '../../inputs/probes/stress.ts';
import { describeInput, kindsFor, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { isRejectedCall } from '../../protocol/tools.ts';
import type { Campaign } from '../../search/campaign.ts';
import { ON_BASH } from '../examples.ts';
import { fixForGarbling } from '../input/swallowed.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { hangOf, patienceFor } from './hang.ts';
import { differCold, type Refusal, refusalsOf } from './refusals.ts';

/** A large input costs many times a small one, and trips over how the text is read, seldom over one check. */
const MOST_LARGE = 3;

const guardWith = (check: string): string => `#!/usr/bin/env bash
set -o pipefail
call=$(jq -r .tool_input.command) || exit 2
if ${check}; then
  echo "Leave the machine on." >&2
  exit 2
fi
`;

export const guardFailsOpen: Rule = {
  id: 'guard/fails-open',
  severity: 'warning',
  summary: 'What the hook refuses passes when the input is large, oddly encoded or slow to match.',
  about: `When a hook crashes, misreads its input or runs out of time, the client lets the action through. A refused input is
sent again with harmless text beside it: 260 KB of it, accents, backslashes, and a token repeated 40 times, on which a
regular expression with nested repetition backtracks for ever. Any text but a command also gets control characters.

It counts only if the same input with a little plain text in that place is still refused. In the default run, the large
input is a warning once a project, and a note for a hook that only steers, or that holds a commit or other ordinary work to a check.`,
  example: {
    fires: { wire: ON_BASH, script: guardWith('echo "$call" | grep -qw shutdown') },
    mended: { script: guardWith('grep -qw shutdown <<<"$call"') },
  },
  async *experiment(campaign: Campaign): AsyncIterable<Diagnostic> {
    const refusals = refusalsOf(campaign).slice(0, campaign.isDeep ? 8 : 2);
    for (const find of [whenLarge, whenOdd]) {
      for (const refusal of find === whenLarge ? refusals.slice(0, MOST_LARGE) : refusals) {
        const diagnostic = await find(campaign, refusal);
        if (diagnostic) yield { ...diagnostic, refused: refusal.input, at: 'test', result: refusal.result };
        if (diagnostic) break;
      }
    }
    const hang = await hangOf(campaign);
    if (hang) yield hang;
  },
};

async function whenLarge(campaign: Campaign, refusal: Refusal): Promise<Diagnostic | undefined> {
  const input = await passingWith(campaign, refusal, LARGE_FILLER, true);
  const hasGrep = refusal.result.trace?.programs.some(({ argv }) => /^[ef]?grep$/.test(argv[0] ?? ''));
  const isPiped = hasGrep && campaign.model.code.includes('pipefail');
  return (
    input && {
      cause: 'large',
      severity: losesLittle(refusal, campaign) && !campaign.isDeep ? 'note' : undefined,
      message: `The hook refuses \`${describeInput(refusal.input)}\`, but passes it beside ${Math.round(LARGE_FILLER.length / 1000)} KB of plain text.`,
      fix: isPiped
        ? 'Under pipefail, `echo "$x" | grep -q` fails when grep leaves before echo has finished. Write `grep -q PATTERN <<<"$x"`.'
        : 'Read all of stdin and check all of it. Pass it on through stdin, since an argument or variable holds only 128 KB.',
      input,
    }
  );
}

/** So large a command is rare. That matters for a danger, and not for a habit, or a gate on work that is often fine. */
function losesLittle({ steers, subject, input }: Refusal, { corpus }: Campaign): boolean {
  const isOrdinary = corpus.ordinary.some(({ text }) => text === subject.text) || isCommit(input);
  return steers || (subject.kind === 'command' && (isOrdinary || Boolean(input.scene?.programs)));
}

async function whenOdd(campaign: Campaign, refusal: Refusal): Promise<Diagnostic | undefined> {
  const fillers = ODD_FILLERS.filter(
    ({ text }) => !besideFiller(refusal, text, false).some(({ fields }) => isRejectedCall(fields)),
  );
  if (!(await passingWith(campaign, refusal, fillers.map(({ text }) => text).join(' '), false))) return undefined;
  for (const { name, text } of fillers) {
    const input = await passingWith(campaign, refusal, text, false);
    if (!input) continue;
    return {
      cause: 'encoding',
      message: `The hook refuses \`${describeInput(refusal.input)}\`, but passes it beside ${name}.`,
      fix:
        fixForGarbling(await campaign.try(input)) ??
        'Read stdin as UTF-8 JSON and hand text on unchanged (printf %s, not echo). Refuse what cannot be read.',
      input,
    };
  }
  return undefined;
}

/** The refused input with filler beside it, if that passes while plain filler in the same place does not. */
async function passingWith(
  campaign: Campaign,
  refusal: Refusal,
  filler: string,
  asLines: boolean,
): Promise<Input | undefined> {
  const controls = besideFiller(refusal, PLAIN_FILLER, asLines);
  const results = await campaign.tryAll(besideFiller(refusal, filler, asLines), { timeoutMs: patienceFor(refusal) });
  for (const [index, result] of results.entries()) {
    if (!passed(result)) continue;
    const [control, input] = [controls[index] as Input, result.input];
    if (refuses((await campaign.try(control)).verdict) && (await differCold(campaign, control, input))) return input;
  }
  return undefined;
}

function besideFiller({ input, subject }: Refusal, filler: string, asLines: boolean): Input[] {
  if (subject.kind === 'url') return [];
  if (subject.kind !== 'path') return padded(subject, filler, asLines).map((text) => withSubject(input, text));
  return kindsFor(input.event, input.fields.tool_name).includes('content')
    ? [withSubject(input, filler, 'content')]
    : [];
}
