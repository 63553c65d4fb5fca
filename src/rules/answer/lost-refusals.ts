import { launchOf } from '../../discover/command/launchers.ts';
import type { Language } from '../../discover/types.ts';
import { sameAnswer } from '../../exec/reading/answer.ts';
import { answerWithin, intentsIn } from '../../exec/reading/intents.ts';
import { isRefusal } from '../../exec/reading/outcome.ts';
import { saysItLacksTool } from '../../exec/reading/purpose.ts';
import { crashLine, ownWords, saysItOnlyWarns, saysItRefuses } from '../../exec/reading/words.ts';
import type { RunResult } from '../../exec/types.ts';
import { callsOf } from '../../inputs/commands/calls.ts';
import type { Input } from '../../inputs/types.ts';
import { toRefuse, withoutRefusal } from '../../protocol/answer/refuse.ts';
import { verdict as verdictOf } from '../../protocol/answer/verdict.ts';
import { factsOf } from '../../protocol/events.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { SourceFile, SourceModel } from '../../source/model.ts';
import { blockAround, turnsIn } from '../../source/spots.ts';
import { dependenceOf } from '../input/surroundings.ts';
import { mistakeIn } from '../input/swallowed.ts';
import type { Diagnostic } from '../types.ts';
import { endsOnStubOutput, failedCalls, failsInOtherWork, withTrace } from './checks.ts';

const LOSES_EXIT: Partial<Record<Language, string>> = {
  shell: 'An exit inside a pipeline or $(...) ends only that subshell.',
  python: 'A bare "except:" catches sys.exit, and what main() returns must be handed to sys.exit.',
};

/** Each way in which a hook can seem to refuse while the client goes on. */
export const LOST_REFUSALS: ((result: RunResult, campaign: Campaign) => Diagnostic | undefined)[] = [
  inBackground,
  takenForMissingScript,
  wrongWayForEvent,
  jsonOnStderr,
  failingExit,
  onlyWords,
];

function inBackground({ verdict, execution, input: { event } }: RunResult, { hook }: Campaign): Diagnostic | undefined {
  if (!verdict.background || hook.wiring?.handler.asyncRewake || crashLine(execution.stderr)) return undefined;
  const stdout = execution.stdout.replace(/^\s*\{.*"async".*\n?/, '');
  const waitedFor = verdictOf(event, { type: 'command' }, { ...execution, stdout });
  if (!waitedFor.prevents && waitedFor.effect !== 'ask') return undefined;
  return {
    cause: 'async',
    message: `The hook refuses, but it is async: the client does not wait for it, so ${withoutRefusal(event)}.`,
    fix: 'Remove "async", so that the client waits for the answer.',
    place: hook.wiring?.handler.async ? hook.wiring.in.placeOf([...hook.wiring.path, 'async'], 'key') : undefined,
    names: 'async',
  };
}

function takenForMissingScript(result: RunResult, campaign: Campaign): Diagnostic | undefined {
  const { verdict, execution, input } = result;
  const { event } = input;
  if (execution.exitCode !== 2 || !factsOf(event).holdsAgent || !verdict.error) return undefined;
  // The file may be a report that the real check would have written, or one that its author has.
  if (failedCalls(result, campaign).length > 0 || dependenceOf(result, campaign)) return undefined;
  return {
    cause: 'taken for a missing script',
    message: `The hook exits 2, but with "no such file" or "can't open" on stderr the client takes it for a missing script, so ${withoutRefusal(event)}.`,
    fix: 'Refuse in JSON, where the reason may say anything: print {"decision":"block","reason":"..."} and exit 0.',
    at: 'exit',
  };
}

function wrongWayForEvent(result: RunResult): Diagnostic | undefined {
  const { verdict, execution, input } = result;
  const { event } = input;
  const { refusal, hasTool, holdsAgent } = factsOf(event);
  const json = verdict.reading.kind === 'json' ? verdict.reading.json : {};
  const meansIt = saysItRefuses(ownWords(result));
  const lost = (way: string, names: string | undefined, isSure: boolean): Diagnostic => ({
    cause: way,
    message: `On ${event}, ${way} refuses nothing, so ${withoutRefusal(event)}.`,
    fix: toRefuse(event),
    names,
    at: 'exit',
    severity: isSure ? 'error' : 'warning',
  });
  if (verdict.background) return undefined;
  if (verdict.effect === 'halt') {
    const message = '"continue": false ends the turn, but only after the tool has run.';
    return hasTool && refusal === 'block' ? { ...lost('"continue": false', 'continue', meansIt), message } : undefined;
  }
  if (json.decision === 'block') return lost('"decision": "block"', 'decision', true);
  if (json.continue === false) return lost('"continue": false', 'continue', meansIt);
  if (execution.exitCode !== 2 || holdsAgent || crashLine(execution.stderr)) return undefined;
  // Where nothing can be refused, exit 2 is how a hook shows the user a message.
  return refusal || meansIt ? lost('exit 2', undefined, true) : undefined;
}

function jsonOnStderr({ execution, input: { event } }: RunResult): Diagnostic | undefined {
  const json = factsOf(event).refusal && answerWithin(execution.stderr.slice(0, 20_000))?.json;
  const isAnswer = json && ('hookSpecificOutput' in json || 'decision' in json || 'permissionDecision' in json);
  if (!isAnswer || !intentsIn(json).some(({ kind }) => kind === 'refuse') || execution.stdout.trim()) return undefined;
  return {
    cause: 'on stderr',
    message: `The refusal is printed to stderr, where JSON is only text, so ${withoutRefusal(event)}.`,
    fix: 'Print the JSON to stdout.',
    at: 'message',
  };
}

function failingExit(result: RunResult, campaign: Campaign): Diagnostic | undefined {
  const { execution, verdict, input } = result;
  const { exitCode } = execution;
  const words = ownWords(result);
  if (!isDeliberateExit(result, campaign) || verdict.background || saysItOnlyWarns(words)) return undefined;
  if (saysItLacksTool(words) || failsInOtherWork(result, campaign) || endsOnStubOutput(result, campaign))
    return undefined;
  return {
    cause: 'exit code',
    message: `The hook exits ${exitCode}. The client takes that for an error and not a refusal, so ${withoutRefusal(input.event)}.`,
    fix: toRefuse(input.event),
    at: 'exit',
    severity: saysItRefuses(words) ? 'error' : 'warning',
  };
}

/** An exit that is neither 0 nor 2 and that the hook chose, as an answer to this input. Any other is a crash. */
export function isDeliberateExit(result: RunResult, campaign: Campaign): boolean {
  const { exitCode, stderr, stdout, timedOut, stoppedBy } = result.execution;
  const { refusal, hasTool } = factsOf(result.input.event);
  if ([0, 2, 126, 127].includes(exitCode) || timedOut || stoppedBy || !refusal || crashLine(stderr)) return false;
  const words = ownWords(result);
  if (saysItRefuses(words)) return true;
  if (dependenceOf(result, campaign) || mistakeIn(withTrace(result, campaign), campaign)) return false;
  const tellsOfError = /\b(error|exception|fatal|usage|invalid json)\b|: No such file/i.test(words);
  if (tellsOfError && refusal === 'block' && hasTool) return followsMatch(result, campaign);
  const isSilent = stderr.trim() + stdout.trim() === '';
  const isGuard = refusal === 'block' && !sameAnswer(result, campaign.control);
  return isSilent ? isGuard && exitsWith(campaign.model, exitCode) : !sameAnswer(result, campaign.control) || !hasTool;
}

/** The hook's own words and exit, once a pattern has matched the call. */
function followsMatch(result: RunResult, campaign: Campaign): boolean {
  const { model, control } = campaign;
  const { decision, trace } = withTrace(result, campaign);
  const isOfCall = decision?.comparison?.subject !== undefined;
  const isOwn = decision?.message !== undefined && exitsWith(model, result.execution.exitCode);
  return isOfCall && isOwn && trace?.errors.length === 0 && !sameAnswer(result, control);
}

/** The hook gives its reason and comes to the 2 beside it, which does not end up as its exit code. */
function dropsItsExit(result: RunResult, campaign: Campaign): boolean {
  const { decision: { message } = {}, trace, execution } = withTrace(result, campaign);
  const block = message && blockAround(message);
  if (!block || execution.stderr.trim() === '' || saysItOnlyWarns(ownWords(result))) return false;
  const turnOf = turnsIn(trace?.lines ?? []);
  return (message.in.outline?.exits ?? []).some(
    ({ code, start }) =>
      code === 2 &&
      start > message.offset &&
      blockAround({ ...message, offset: start })?.start === block.start &&
      turnOf({ ...message, offset: start }) >= 0,
  );
}

function onlyWords(result: RunResult, campaign: Campaign): Diagnostic | undefined {
  const { execution, verdict, input } = result;
  const words = ownWords(result);
  const announces =
    /^\W*(\[[\w -]+\] *)?(blocked|denied|refused|refusing|rejected)\b/im.test(words) && saysItRefuses(words);
  const isPlain =
    execution.exitCode === 0 && ['empty', 'text'].includes(verdict.reading.kind) && !execution.stdout.includes('{');
  if (!isPlain || factsOf(input.event).refusal !== 'block' || sameAnswer(result, campaign.control)) return undefined;
  if (!announces && (input.invented || !dropsItsExit(result, campaign))) return undefined;
  // The wiring may be what lost the exit code, which the probe finds out.
  if (campaign.hook.wiring?.bareCommand) return undefined;
  return {
    cause: 'exit 0',
    message: `The hook ${announces ? 'says that it refuses' : 'comes to its exit code 2'}, but exits 0, so ${withoutRefusal(input.event)}.`,
    fix: `${toRefuse(input.event)} ${LOSES_EXIT[campaign.hook.script?.language ?? 'shell'] ?? ''}`.trim(),
    at: 'message',
    // Without a tool call to refuse, the word may be news, as of blocked tickets.
    severity: announces && factsOf(input.event).hasTool ? 'error' : 'warning',
  };
}

/** The run in which the script alone refuses an input that its whole command string lets through. */
export async function swallowedRefusal(input: Input, campaign: Campaign): Promise<RunResult | undefined> {
  if (!campaign.hook.wiring?.bareCommand || input.invented || !exitsWith(campaign.model, 2)) return undefined;
  const bare = await campaign.try(input, { bare: true });
  const isSound = !bare.lack && !crashLine(bare.execution.stderr) && !saysItOnlyWarns(ownWords(bare));
  return isSound && isRefusal(bare.verdict) ? bare : undefined;
}

/** Whether the source may choose this exit code. Where it cannot be parsed, it may. */
export function exitsWith({ files }: SourceModel, exitCode: number): boolean {
  return files.some(
    (file) =>
      file.language !== 'data' &&
      ((file.outline?.exits.some(({ code }) => code === exitCode) ?? true) || isInlineProgram(file)),
  );
}

/** A command string such as `python3 -c "..."`, whose exits are not in its outline. */
function isInlineProgram({ path, source }: SourceFile): boolean {
  const last = path ? undefined : callsOf(source).at(-1);
  const words = last?.words.map(({ text }) => text) ?? [];
  return /^(python|node)/.test(words[0] ?? '') && launchOf(words).as === 'inline';
}
