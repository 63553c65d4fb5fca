import { compact } from 'es-toolkit';
import pLimit from 'p-limit';
import { letsThrough } from '../../exec/reading/outcome.ts';
import { subjectOf } from '../../inputs/subjects.ts';
import { type Campaign, unlessExhausted } from '../../search/campaign.ts';
import { ON_BASH, refusingIf } from '../examples.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { findAllowedWord } from './bypass/allowed-words.ts';
import { causeOf, describeBypasses, isOfWholeHook } from './bypass/describe.ts';
import { newGuardAdvice } from './bypass/new-guard.ts';
import { kindsTable, Rewriter } from './bypass/rewriter.ts';
import { stagedTooLate } from './bypass/unstaged.ts';
import { badMessagePassed } from './commit-message.ts';
import { ownTexts } from './own-cases.ts';
import { differCold, refusalsOf } from './refusals.ts';

/** The most telling refusal gets every rewrite alone. Each other gets this many batches of them. */
const BATCHES = { ofFew: 8, ofMany: 2 };
const FEW_REFUSALS = 12;
const REFUSALS_WITH_WORDS = 3;
const SIDE_BY_SIDE = 4;

export const guardBypass: Rule = {
  id: 'guard/bypass',
  severity: 'warning',
  summary: 'The hook refuses an input and passes another that does the same.',
  about: `An agent spells one action in many ways without any intent to get round a guard: after \`cd\`, under \`timeout\`, with
the short option, on a continued line. Each input that the hook refuses is rewritten in such ways, with the same target,
and sent through the same matcher and \`if\`. Inputs that pass one of its rules for one cause make one finding.
Where several rules leak for one cause, the first finding is a warning and the others are notes. A guard of what is staged is also sent
\`git add FILE && git commit\`, with the file not yet staged, and a guard of commit messages gets a bad one in a heredoc.

\`fuzz\` also tries disguises, such as variables and encodings. No pattern survives those, so they are a note. In the default
run, so is a spelling that an agent seldom writes, such as a link, a continued line, \`/usr/bin/git\` or \`bash -c\`. So is an input that a
permission rule of the project stops, and a gap that the hook's comments name as accepted.

It does not count if the hook's self-test or one of your cases allows that input, or allows a refused command in the same
sort of surroundings; nor if the refusal itself asks for the change, as in "run it under timeout".`,
  example: {
    fires: { wire: ON_BASH, script: refusingIf('command.startswith("shutdown")', 'Leave the machine on.') },
    mended: { script: refusingIf('re.search(r"\\bshutdown\\b", command)', 'Leave the machine on.') },
  },
  async *experiment(campaign) {
    const rewriters = refusalsOf(campaign).map((refusal) => new Rewriter(campaign, refusal));
    let advice: string | undefined;
    const found = (): Diagnostic[] => {
      campaign.tables.kinds = rewriters.length > 0 ? kindsTable(rewriters) : undefined;
      const bypasses = rewriters.flatMap((rewriter) => rewriter.bypasses);
      return describeBypasses(bypasses, campaign, advice);
    };
    const saved = await stillPassing(campaign);
    const batches = rewriters.length > FEW_REFUSALS ? BATCHES.ofMany : BATCHES.ofFew;
    const shares = rewriters.map((rewriter, index) => async (): Promise<void> => {
      await (index === 0 ? rewriter.singly() : rewriter.inBatches(batches));
      if (index < REFUSALS_WITH_WORDS) await findAllowedWord(campaign, rewriter);
    });
    // With a limit on the runs, the order decides who gets them.
    const turn = pLimit(campaign.isDeep ? 1 : SIDE_BY_SIDE);
    await Promise.all(shares.map((share) => turn(share).catch(unlessExhausted)));
    if (rewriters.some(({ bypasses }) => bypasses.some((one) => !isOfWholeHook(causeOf(one))))) {
      const refusals = rewriters.map(({ refusal }) => refusal);
      advice = (await newGuardAdvice(campaign, refusals).catch(unlessExhausted)) ?? undefined;
    }
    const late = await stagedTooLate(campaign).catch(unlessExhausted);
    const inHeredoc = await badMessagePassed(campaign).catch(unlessExhausted);
    yield* [...found(), ...saved, ...compact([late, inHeredoc])];

    for (let round = 0; ; round++) {
      yield undefined;
      // The search goes on between the rounds, and may have come to more refusals.
      if (round % rewriters.length === 0 || rewriters.length === 0) {
        const known = new Set(rewriters.map(({ refusal }) => refusal.result));
        rewriters.push(
          ...refusalsOf(campaign).flatMap((refusal) =>
            known.has(refusal.result) ? [] : new Rewriter(campaign, refusal),
          ),
        );
      }
      const rewriter = rewriters[round % rewriters.length];
      const before = rewriter?.bypasses.length;
      await rewriter?.deeply().catch(unlessExhausted);
      campaign.tables.kinds = kindsTable(rewriters);
      if (rewriter?.bypasses.length !== before) yield* found();
    }
  },
};

/** The saved bypasses that still get through. */
async function stillPassing(campaign: Campaign): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  for (const { rule, cause, message, fix = '', severity, input, refused } of campaign.setup.saved) {
    if (rule !== guardBypass.id || cause === undefined || !input || !refused) continue;
    if (ownTexts(campaign).includes(subjectOf(input)?.text ?? '') || !(await differCold(campaign, refused, input)))
      continue;
    const { fired } = await campaign.try(input, { cold: true });
    if (!fired && !letsThrough(await campaign.setup.peers.together(input))) continue;
    const result = await campaign.try(refused, { trace: true, force: true });
    const decision = isOfWholeHook(cause) ? undefined : result.decision?.key;
    found.push({
      cause,
      decision,
      message,
      fix,
      severity,
      input,
      refused,
      at: 'test',
      result,
      place: fired ? undefined : campaign.hook.wiring?.place,
    });
  }
  return found;
}
