import { answerWithin, intentsIn } from '../exec/reading/intents.ts';
import { unheardIn } from '../exec/reading/unheard.ts';
import type { RunResult } from '../exec/types.ts';
import { COMMON_OUTPUT } from '../protocol/answer/reading.ts';
import { toRefuse } from '../protocol/answer/refuse.ts';
import { CONTEXT_LIMIT, CONTEXT_PREVIEW } from '../protocol/answer/wording.ts';
import { factsOf } from '../protocol/events.ts';
import { isObject } from '../protocol/shapes.ts';
import { timeoutSeconds } from '../protocol/start.ts';
import { isRejectedCall } from '../protocol/tools.ts';
import type { Handler, JsonObject } from '../protocol/types.ts';

type Note = string | false | undefined;

/** Where the client takes an answer otherwise than its author may think. */
export function notesOn(result: RunResult, handler: Handler): string[] {
  const { execution, verdict, input } = result;
  if (verdict.background) return ['It runs in the background, so nothing that it answers can stop the action.'];
  if (execution.timedOut) {
    return [`It ran past its limit of ${timeoutSeconds(input.event, handler)} s, and the client discards all it said.`];
  }
  const failsClosed = handler.onFailure === 'block' && verdict.toModel.some((text) => text.includes('onFailure'));
  const notes = [
    isRejectedCall(input.fields) && 'The client rejects a command with control characters before any hook sees it.',
    failsClosed && 'It failed, and its "onFailure" turns that into a refusal.',
    ...onFailure(result, handler),
    ...onText(result),
    ...(verdict.reading.kind === 'json' ? onJson(verdict.reading.json, result) : []),
    ...onWords(result),
    triesToRefuse(result) && ['proceed', 'allow'].includes(verdict.effect) && toRefuse(input.event),
  ];
  return notes.filter((note) => typeof note === 'string');
}

function onFailure({ execution: { exitCode }, verdict, input: { event } }: RunResult, { type }: Handler): Note[] {
  const { error, effect } = verdict;
  if (error?.startsWith(`exit ${exitCode}:`)) {
    return [`Exit ${exitCode} is a hook error, not a refusal: the client goes on and tells the model nothing.`];
  }
  if (error) return [`The client records a hook error and goes on: ${error}.`];
  return [exitCode === 2 && type === 'command' && effect === 'proceed' && `On ${event} the client ignores exit 2.`];
}

function onText(result: RunResult): Note[] {
  const { reading } = result.verdict;
  const unheard = unheardIn(result).map(({ why }) => why);
  if (reading.kind !== 'text') return unheard;
  const found = answerWithin(reading.text);
  if (found) return [`There is text ${found.before ? 'before' : 'after'} the JSON, so all of stdout is plain text.`];
  if (reading.text.startsWith('{'))
    return ['This is not one whole JSON object, so the client takes it for plain text.'];
  if (result.execution.exitCode === 2)
    return ['On exit 2 the reason is taken from stderr, and plain stdout is dropped.'];
  return unheard;
}

function onJson(json: JsonObject, { verdict, input: { event } }: RunResult): Note[] {
  if (verdict.error) return [];
  const { output = {}, halts, context, ignores, hasTool, refusal } = factsOf(event);
  const specific = isObject(json.hookSpecificOutput) ? json.hookSpecificOutput : {};
  const unknown = [
    ...Object.keys(json).flatMap((key) => (key in COMMON_OUTPUT ? [] : `a top-level "${key}"`)),
    ...Object.keys(specific).flatMap((key) =>
      key in output || key === 'hookEventName' ? [] : `"hookSpecificOutput.${key}"`,
    ),
    ...(json.decision === 'block' && ignores?.includes('decision') ? ['"decision": "block"'] : []),
    ...(json.continue === false && !halts && verdict.effect === 'proceed' ? ['"continue": false'] : []),
    ...(specific.additionalContext && output.additionalContext && !context ? ['"additionalContext"'] : []),
  ];
  const isLate = verdict.effect === 'halt' && hasTool && refusal === 'block' && !verdict.prevents;
  return [
    unknown.length > 0 && `On ${event} the client silently ignores ${unknown.join(', ')}.`,
    isLate && '"continue": false ends the turn, but only after the tool has run.',
    json.systemMessage !== undefined && '"systemMessage" is shown to the user, and never to the model.',
  ];
}

function onWords({ verdict: { effect, reason, context = '', updatedInput }, payload, input }: RunResult): Note[] {
  const lost = Object.keys(payload.tool_input ?? {}).filter((key) => updatedInput && !(key in updatedInput));
  const isRefused = effect === 'block' || effect === 'feedback';
  return [
    isRefused && !reason && !context && 'It refuses and gives no reason.',
    effect === 'block' &&
      !reason &&
      context !== '' &&
      factsOf(input.event).context === 'holds' &&
      `On ${input.event}, "additionalContext" keeps the agent going as a refusal does.`,
    context.length > CONTEXT_LIMIT && `Of context over ${CONTEXT_LIMIT} characters the model gets ${CONTEXT_PREVIEW}.`,
    lost.length > 0 && `"updatedInput" replaces the whole input, so the tool loses ${lost.join(', ')}.`,
  ];
}

function triesToRefuse({ execution: { exitCode, stdout, stderr } }: RunResult): boolean {
  const json = answerWithin(stdout)?.json ?? answerWithin(stderr)?.json;
  return exitCode === 1 || exitCode === 2 || intentsIn(json ?? {}).some(({ kind }) => kind === 'refuse');
}
