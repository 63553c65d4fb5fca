import { basename } from 'node:path';
import { isAnswered } from '../../exec/reading/outcome.ts';
import { adviceIn, faultReportIn, foreignLineIn } from '../../exec/reading/purpose.ts';
import { toBeHeard, type Unheard, unheardIn } from '../../exec/reading/unheard.ts';
import { hasChoked, ownWords, saysItRefuses } from '../../exec/reading/words.ts';
import type { RunResult } from '../../exec/types.ts';
import { NO_NETWORK } from '../../exec/unrunnable.ts';
import { subjectsOf } from '../../inputs/subjects.ts';
import { factsOf } from '../../protocol/events.ts';
import { ownWrites } from '../../sandbox/writes.ts';
import type { Campaign } from '../../search/campaign.ts';
import { anchorOf, messagesIn, placeOfSpot, type Spot, spotAt } from '../../source/spots.ts';
import { groupBy } from '../../support/lists.ts';
import { plainestFirst } from '../plainest.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { failedCalls, isCheck, isFixingCheck } from './checks.ts';
import { swallowedRefusal } from './lost-refusals.ts';
import { lostStatus } from './lost-status.ts';
import { toldToTheUser } from './to-the-user.ts';

/** Words for the model, and the run in which they were lost. */
interface Loss extends Unheard {
  kind: 'advice' | 'failing check';
  result: RunResult;
  spot?: Spot;
}

const WAKE = 'Set "asyncRewake" in place of "async", write it to stderr and exit 2: that wakes the model.';

const reminder = (print: string): string => `#!/bin/sh
case $(jq -r .tool_input.file_path) in *.sql) ;; *) exit 0 ;; esac
advice='Remember to regenerate the client.'
${print}
`;

export const unheard: Rule = {
  id: 'answer/unheard',
  severity: 'warning',
  summary: 'Advice or a failing check goes where the model never sees it.',
  about: `With exit 0 the client drops stderr, and on most events plain stdout too. Nor does it read a \`message\` key. Such a hook looks right in a terminal, and
changes nothing in a session. The same goes for a test gate whose status is lost, as in \`npm test | tail\`, or where \`$?\` is read after
\`|| true\` or \`local out=$(npm test)\`.

It counts when the words tell their reader what to do, or report a fault in the agent's work. Progress, log lines, a
formatter's output and the hook's complaints about its own tools do not. Nor does output beside an answer that is heard. Words in a script
other than Latin count if the hook does nothing but speak, and only of some calls.

A \`systemMessage\` is shown to the user alone. It counts if it gives an order that only the model can follow, such as to use a skill, or if
the comment above it says that it is for the model.`,
  example: {
    fires: { wire: { event: 'PostToolUse', matcher: 'Edit' }, script: reminder('echo "$advice"') },
    mended: {
      script: reminder(
        `jq -n --arg text "$advice" '{hookSpecificOutput: {hookEventName: "PostToolUse", additionalContext: $text}}'`,
      ),
    },
  },

  async *experiment(campaign) {
    const { async: isAsync, asyncRewake } = campaign.hook.wiring?.handler ?? {};
    const cure = isAsync ? WAKE : toBeHeard(campaign.event);
    if (!cure || asyncRewake || !toBeHeard(campaign.event)) return;
    const losses = plainestFirst(campaign.results).flatMap((result) => lossIn(result, campaign) ?? []);
    for (const [first] of groupBy(losses, (loss) => `${loss.kind} ${decisionOf(loss)}`)) {
      // The reason for a refusal that the wiring loses is `answer/does-not-block`.
      if (!first || (await swallowedRefusal(first.result.input, campaign))) continue;
      const cold = await campaign.try(first.result.input, { cold: true });
      if (droppedIn(cold).some(({ stream }) => stream === first.stream)) yield describe(first, cure, campaign);
    }
    if (!losses.some(({ kind }) => kind === 'failing check')) yield* lostStatus(campaign);
    yield* toldToTheUser(campaign, cure);
  },
};

/** Only where the hook has no other answer, which would show that its author knows the way. */
function droppedIn(result: RunResult): Unheard[] {
  const { verdict, lack, input } = result;
  const { reading } = verdict;
  const hasAnswer = verdict.context || (reading.kind === 'json' && 'systemMessage' in reading.json);
  if (!isAnswered(result) || lack || input.scene?.without || hasAnswer || hasChoked(result)) return [];
  // JSON that is broken or on the wrong stream has rules of its own, and so has a caught error with its stack.
  const words = unheardIn(result).filter(({ text }) => !/^\s*\{\s*"|^ {4}at .*:\d+:\d+/m.test(text));
  return words.filter(({ text }) => !NO_NETWORK.test(text));
}

function lossIn(result: RunResult, campaign: Campaign): Loss | undefined {
  const { model, event } = campaign;
  const dropped = droppedIn(result);
  const { stdoutToModel, refusal, hasTool } = factsOf(event);
  const isLostRefusal = refusal === 'block' && hasTool && /\b(blocked|denied)\b/i.test(ownWords(result));
  // A hook that lets go in a later round has had its say in the first.
  if (result.payload.stop_hook_active) return undefined;
  if (dropped.length === 0 || (isLostRefusal && saysItRefuses(ownWords(result)))) return undefined;

  const failed = failedCalls(result, campaign);
  const check = failed.findLast(isCheck);
  // Where stdout would do, a hook that sets things up has chosen stderr for its log.
  if ((failed.length > 0 && !check && !failed.some(isFixingCheck)) || (stdoutToModel && doesWork(result)))
    return undefined;

  for (const one of dropped) {
    const text = withoutInput(one.text, result);
    const [advice, fault] = [adviceIn(text), faultReportIn(text)];
    if (check && (fault ?? advice)) return { ...one, kind: 'failing check', result, spot: spotAt(model, check) };
    // Of a linter that only mends, a hook need pass nothing on. Its own words show that it means to.
    const isSilentFix = failed.length > 0 && !check && !messagesIn(model, text).length;
    if (isSilentFix) continue;
    const line = advice ?? fault ?? (onlyRemarks(result, campaign) ? foreignLineIn(text) : undefined);
    const [spot] = line ? messagesIn(model, line) : [];
    // Other programs complain on stderr, and of what a fresh clone lacks. Only advice on stdout may come from a file.
    if (spot || (advice && one.stream === 'stdout')) return { ...one, kind: 'advice', result, spot };
  }
  return undefined;
}

/** In any language, a hook that does nothing but speak, and only of some calls, has something to tell. */
function onlyRemarks({ decision, payload }: RunResult, { decisions, control }: Campaign): boolean {
  const hasOtherWork = [...decisions.values()].some(
    ({ decision: { kind }, results }) => kind !== 'speaks' || results.some(doesWork),
  );
  return Boolean(payload.tool_name && decision?.comparison) && !control?.decision && !hasOtherWork;
}

function doesWork({ execution, input }: RunResult): boolean {
  return ownWrites(execution.written).length + execution.calls.length > 0 || input.scene?.programs !== undefined;
}

function withoutInput(text: string, { input, payload }: RunResult): string {
  const echoes = subjectsOf({ ...input, fields: payload }).flatMap((subject) => subject.text.split('\n'));
  return echoes.reduce((rest, echo) => (echo.length > 3 ? rest.replaceAll(echo, 'x') : rest), text);
}

function decisionOf({ spot }: Loss): string | undefined {
  return spot && anchorOf(spot);
}

function describe(loss: Loss, cure: string, { hook, model }: Campaign): Diagnostic {
  const { kind, stream, why, text, result, spot } = loss;
  // Words from a file are mended where the script prints them.
  const isInFile = spot?.in.language === 'data';
  const printer = result.trace?.programs.findLast(({ argv }) =>
    argv.some((word) => spot && word.endsWith(basename(spot.in.path))),
  );
  const shown = isInFile ? printer && spotAt(model, printer) : spot;
  const isPiped = result.trace?.programs.some(({ argv }) => /^(tail|head|tee)$/.test(argv[0] ?? ''));
  const pipeAdvice = isPiped ? ' A pipe has the status of its last program, so test the status before it.' : '';
  return {
    cause: kind === 'advice' ? stream : kind,
    decision: decisionOf(loss),
    message:
      kind === 'advice'
        ? `The hook prints this for the model, which never gets it. ${why}`
        : `When the hook's check fails, the model is not told. ${why}`,
    fix: cure + pipeAdvice,
    place: shown ? placeOfSpot(shown) : hook.script ? undefined : hook.wiring?.place,
    at: isInFile ? 'exit' : 'message',
    result,
    input: result.input,
    output: text,
  };
}
