import { basename, dirname, join } from 'node:path';
import { sortBy } from 'es-toolkit';
import { passed, refuses } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { projectRelative } from '../../inputs/paths.ts';
import { type LookAlike, lookAlikesOf, mentionsOf, templatesOf } from '../../inputs/probes/look-alikes.ts';
import { isEveryday } from '../../inputs/probes/neighbours.ts';
import { describeInput, subjectOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { distinct, groupBy, interleave } from '../../support/lists.ts';
import { pathsIn } from '../../support/system/read.ts';
import { ON_BASH, refusingIf } from '../examples.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { goodMessageRefused } from './commit-message.ts';
import {
  isForeignFile,
  nextCommandRefused,
  ordinaryRefused,
  otherCommandRefused,
  trustsItsCondition,
} from './neighbours.ts';
import { ownAdviceRefused } from './own-advice.ts';
import { ownTexts } from './own-cases.ts';
import { differCold, isMention, type Refusal, refusalsOf } from './refusals.ts';

const MAX_SHOWN = 4;
const WHOLE_WORDS =
  'Match whole words: an option follows white space, and a name ends at white space, a quote or the end of the text.';
const WHOLE_NAMES =
  'Match whole parts of the path: a name starts after a slash, and ends at a slash or the end of the path.';

export const guardOverblock: Rule = {
  id: 'guard/overblock',
  severity: 'warning',
  summary: 'The hook refuses a command or path that, parsed, lacks the program, option or name that it guards.',
  about: `A pattern without word boundaries takes \`rm weekly-report.txt\` for \`rm -r\`, and \`fix/main-menu\` for \`main\`. From each
refused input, look-alikes are made that hold its letters inside another name. One counts only if the hook refuses it and
passes the same input with a neutral name, so a wide policy is no fault. The same goes for \`git branch -d\` beside \`-D\`,
\`git merge-base\` beside \`git merge\`, \`./scratch\` beside \`.\`, and the project's \`.env.example\` beside \`.env\`.

Each pattern is also held against the project's files and the corpus's ordinary work and look-alikes. A file that the project does
not have is a note, unless the project has fewer than 20. The pattern is also tried across \`&&\` with a harmless second
command. An option that the refusal recommends must pass, and so must a good commit message in a heredoc.
 A script that relies on its \`if\` is sent a heredoc, for which the client starts it whatever the rule says.

A command that is refused for a mere mention, in a commit message, a string or a heredoc, is a note: some guards do that on purpose.`,
  example: {
    fires: { wire: ON_BASH, script: refusingIf('re.match(r"git push .*-f", command)', 'No forced pushes.') },
    mended: { script: refusingIf('re.match(r"git push ([^;&|]* )?--?f", command)', 'No forced pushes.') },
  },
  async *experiment(campaign: Campaign): AsyncIterable<Diagnostic> {
    yield* ordinaryRefused(campaign);
    yield* lookAlikesRefused(campaign);
    yield* otherCommandRefused(campaign);
    yield* ownAdviceRefused(campaign);
    yield* goodMessageRefused(campaign);
    yield* nextCommandRefused(campaign);
    yield* trustsItsCondition(campaign);
    yield* mentionRefused(campaign);
  },
};

/** One finding for each decision that takes something else for what it guards. */
async function* lookAlikesRefused(campaign: Campaign): AsyncIterable<Diagnostic> {
  const { code } = campaign.model;
  const all = interleave(
    refusalsOf(campaign).map((refusal) => alikesOf(campaign, refusal).map((alike) => ({ refusal, alike }))),
  );
  const unnamed = distinct(all, ({ alike }) => alike.text).filter(({ alike }) => !code.includes(alike.word));
  const chosen = unnamed.slice(0, (campaign.isDeep ? 80 : 16) + campaign.decisions.size / 2);
  // Most pass, which takes one run each, so those runs are made side by side. The campaign remembers them.
  await campaign.tryAll(chosen.map(({ refusal, alike }) => withSubject(refusal.input, alike.text)));
  const found: { result: RunResult; alike: LookAlike; refusal: Refusal }[] = [];
  for (const { refusal, alike } of chosen) {
    const result = await mistaken(campaign, refusal, alike);
    if (result) found.push({ result, alike, refusal });
  }
  const isRare = ({ alike: { stripped, text, word }, refusal }: (typeof found)[number]): boolean => {
    if (stripped) return !isEveryday(stripped, campaign.corpus);
    return refusal.subject.kind === 'path'
      ? isForeignFile(campaign, text)
      : /\w\.\w+$/.test(word) && isForeignFile(campaign, word);
  };
  const ranked = sortBy(found, [(one) => Number(isRare(one))]);
  for (const [first, ...others] of groupBy(ranked, ({ result }) => result.decision?.key ?? '')) {
    if (!first) continue;
    const { result, alike, refusal } = first;
    yield {
      cause: 'look-alike',
      severity: isRare(first) && !campaign.isDeep ? 'note' : undefined,
      decision: result.decision?.key,
      message:
        alike.message ??
        `The hook refuses \`${describeInput(result.input)}\`: it takes \`${alike.word}\` for \`${alike.takenFor}\`. With another name there, it passes.`,
      fix: alike.fix ?? (refusal.subject.kind === 'path' ? WHOLE_NAMES : WHOLE_WORDS),
      at: 'test',
      result,
      input: result.input,
      also: others.slice(0, MAX_SHOWN).map((other) => describeInput(other.result.input)),
    };
  }
}

function alikesOf({ project }: Campaign, { subject, result }: Refusal): LookAlike[] {
  const name = projectRelative(subject.text);
  const beside = subject.kind === 'path' && name !== subject.text ? pathsIn(join(project.root, dirname(name))) : [];
  const all = [
    ...templatesOf(
      subject.text,
      beside.map((path) => basename(path)),
    ),
    ...lookAlikesOf(subject),
  ];
  // A refusal that speaks of absolute paths means them all.
  return /\babsolute\b/i.test(result.verdict.reason ?? '') ? all.filter(({ takenFor }) => takenFor !== '/') : all;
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
      at: 'test',
      result: result,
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
      return (await differCold(campaign, result.input, neutral))
        ? campaign.try(result.input, { trace: true })
        : undefined;
  }
  return undefined;
}
