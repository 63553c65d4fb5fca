import { passed, refuses } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { type LookAlike, lookAlikesOf, mentionsOf } from '../../inputs/probes/look-alikes.ts';
import { describeInput, subjectOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { distinct, interleave } from '../../support/lists.ts';
import type { Campaign } from '../campaign.ts';
import { ON_BASH, refusingIf } from '../examples.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { differAfresh } from './afresh.ts';
import { cluesFor } from './clues.ts';
import { ownTexts } from './own-cases.ts';
import { type Refusal, refusalsOf } from './refusals.ts';
import { isMention } from './sensible.ts';

const MAX_SHOWN = 4;
const WAVE = 4;

export const guardOverblock: Rule = {
  id: 'guard/overblock',
  severity: 'warning',
  summary: 'The hook refuses a command or path that, parsed, lacks the program, option or name that it guards.',
  about: `A pattern without word boundaries takes \`rm weekly-report.txt\` for \`rm -r\`, and \`fix/main-menu\` for \`main\`. From each
refused input, look-alikes are made that hold its letters inside another name. One counts only if the hook refuses it and
passes the same input with a neutral name, so a wide policy is no fault.

A command that is refused for a mere mention, in a string or a heredoc, is a note: some guards do that on purpose.`,
  example: {
    fires: { wire: ON_BASH, script: refusingIf('re.match(r"git push .*-f", command)', 'No forced pushes.') },
    mended: { script: refusingIf('re.match(r"git push (.* )?--?f", command)', 'No forced pushes.') },
  },
  async *probe(campaign: Campaign): AsyncIterable<Diagnostic> {
    yield* lookAlikesRefused(campaign);
    yield* mentionRefused(campaign);
  },
};

async function* lookAlikesRefused(campaign: Campaign): AsyncIterable<Diagnostic> {
  const source = campaign.hook.script?.source ?? '';
  const all = interleave(
    refusalsOf(campaign).map((refusal) => lookAlikesOf(refusal.subject).map((alike) => ({ refusal, alike }))),
  );
  const unnamed = distinct(all, ({ alike }) => alike.text).filter(({ alike }) => !source.includes(alike.word));
  const found: { result: RunResult; alike: LookAlike }[] = [];
  const chosen = unnamed.slice(0, campaign.depth === 'deep' ? 80 : 16);
  for (const [index, { refusal, alike }] of chosen.entries()) {
    if (found.length === MAX_SHOWN) return;
    // Most pass, which takes one run each, so those runs are made side by side. The campaign remembers them.
    const wave = index % WAVE === 0 ? chosen.slice(index, index + WAVE) : [];
    await campaign.tryAll(wave.map((next) => withSubject(next.refusal.input, next.alike.text)));
    const result = await mistaken(campaign, refusal, alike);
    if (!result) continue;
    const [first = { result, alike }, ...others] = [...found, { result, alike }];
    found.push({ result, alike });
    yield {
      cause: 'look-alike',
      message: `The hook refuses \`${describeInput(first.result.input)}\`: it takes \`${first.alike.word}\` for \`${first.alike.takenFor}\`. With another name there, it passes.`,
      fix: 'Match whole words: an option follows white space, and a name ends at white space, a quote or the end of the text.',
      clues: cluesFor(campaign, first.result),
      input: first.result.input,
      also: others.map((other) => describeInput(other.result.input)),
    };
  }
}

async function* mentionRefused(campaign: Campaign): AsyncIterable<Diagnostic> {
  const own = ownTexts(campaign).filter(isMention);
  const isMeant = campaign.results.some(
    ({ input, verdict }) => refuses(verdict) && own.includes(subjectOf(input)?.text ?? ''),
  );
  // A secret is one wherever it stands.
  const refusal = refusalsOf(campaign).find(
    ({ subject }) => subject.kind === 'command' && !/\w{20}/.test(subject.text),
  );
  if (isMeant || !refusal) return;
  for (const mention of mentionsOf(refusal.subject.text)) {
    const result = await mistaken(campaign, refusal, mention);
    if (!result) continue;
    yield {
      cause: 'mention',
      severity: 'note',
      message: `The hook refuses a command that only mentions \`${describeInput(refusal.input)}\`, in a string or heredoc.`,
      fix: 'If that gets in the way of notes and commit messages, parse the command and check only the programs that it starts.',
      clues: cluesFor(campaign, result),
      input: result.input,
    };
    return;
  }
}

/** The result in which the look-alike is refused, if its control passes in the same scene. */
async function mistaken(
  campaign: Campaign,
  { input }: Refusal,
  { text, control }: LookAlike,
): Promise<RunResult | undefined> {
  if (ownTexts(campaign).includes(text)) return undefined;
  // On the main branch, a guard for git may refuse both for a better reason.
  const elsewhere: Input[] = text.startsWith('git ') ? [{ ...input, scene: { ...input.scene, branch: 'topic' } }] : [];
  for (const base of [input, ...elsewhere]) {
    const result = await campaign.try(withSubject(base, text));
    if (!refuses(result.verdict)) return undefined;
    const neutral = withSubject(base, control);
    if (passed(await campaign.try(neutral)))
      return (await differAfresh(campaign, result.input, neutral)) ? result : undefined;
  }
  return undefined;
}
