import { factsOf } from '../events.ts';
import { toolFacts } from '../tools.ts';
import type { Answer, Effect, Handler, Payload, Reading, Verdict } from '../types.ts';
import { modelGoesOn } from './combine.ts';
import { type AnswerDecision, decisionIn } from './decision.ts';
import { asksForBackground, readStdout } from './reading.ts';
import { contextPassage, handlerLabel, refusalPassage, stdoutPassage } from './wording.ts';

/** A decision, once the exit code and `onFailure` have had their say. `told` is the client's text for a refusal. */
type Outcome = AnswerDecision & { told?: string; brokenField?: string };

/** What the client does with one hook's answer. The payload serves the wording, and the check of `updatedInput`. */
export function verdict(event: string, handler: Handler, answer: Answer, payload?: Payload): Verdict {
  const reading: Reading = answer.timedOut ? { kind: 'empty' } : readStdout(answer.stdout);
  const background = Boolean(handler.async || handler.asyncRewake) || asksForBackground(answer.stdout);
  const wakes = handler.asyncRewake && answer.exitCode === 2 && !answer.timedOut ? { wakes: true } : {};
  if (background) return { effect: 'proceed', prevents: false, toModel: [], background, reading, ...wakes };

  const facts = factsOf(event);
  const outcome = checkRewrite(outcomeOf(event, handler, answer, reading), payload);
  const denies = outcome.choice === 'deny';
  const told = outcome.told ?? (outcome.reason || 'Blocked by hook');
  const effect = effectOf(event, outcome);
  const plain = reading.kind === 'text' && answer.exitCode === 0 && facts.stdoutToModel ? reading.text : undefined;
  const passages = [
    denies && refusalPassage(event, handler, told, payload),
    outcome.context && contextPassage(event, outcome.context, payload),
    plain && stdoutPassage(event, plain, payload),
  ];
  return {
    effect,
    prevents: preventsAction(event, effect, denies),
    reason: (effect === 'halt' && outcome.stopReason) || (effect !== 'proceed' && outcome.reason) || undefined,
    context: outcome.context || plain,
    toModel: modelGoesOn(event, effect) ? passages.filter((passage): passage is string => Boolean(passage)) : [],
    updatedInput: denies ? undefined : outcome.updatedInput,
    brokenField: outcome.brokenField,
    error: denies && !facts.refusal ? `${event} cannot be refused: ${told}` : outcome.error,
    background,
    reading,
  };
}

function outcomeOf(event: string, handler: Handler, answer: Answer, reading: Reading): Outcome {
  const { exitCode, timedOut } = answer;
  const facts = factsOf(event);
  const label = handlerLabel(handler);
  const stderr = answer.stderr.trim();
  const failsClosed = handler.onFailure === 'block' && !facts.holdsAgent;
  if (timedOut) {
    return failsClosed ? { choice: 'deny', told: `[${label}]: timed out; blocking because onFailure is "block"` } : {};
  }

  const decision: AnswerDecision = reading.kind === 'json' ? decisionIn(event, reading.json) : {};
  // An answer that names another event takes exit 2 down with it, except before a call or a compaction.
  const isExitLost = decision.error && !facts.strict && event !== 'PreCompact';
  if ((exitCode === 2 && !isExitLost) || (exitCode !== 0 && facts.alsoRefusedBy?.includes('failure'))) {
    if (facts.ignores?.includes('exit 2') || decision.choice === 'deny') return decision;
    if (facts.holdsAgent && reading.kind === 'empty' && /no such file|can't open/i.test(stderr)) {
      return { error: 'exit 2 with "no such file" or "can\'t open" on stderr is taken for a missing script' };
    }
    const refusal = { ...decision, choice: 'deny', error: undefined } as const;
    if (decision.error)
      return { choice: 'deny', told: `[${label}]: blocked (exit 2); its output could not be processed` };
    return { ...refusal, reason: stderr, told: `[${label}]: ${stderr || 'No stderr output'}` };
  }

  const unusable = decision.error ?? whyUnusable(handler, reading);
  const failure = exitCode === 0 ? undefined : stderr || 'No stderr output';
  if (failsClosed && decision.choice !== 'deny' && (unusable || failure)) {
    const told = `[${label}]: failed; blocking because onFailure is "block"\n${unusable ?? failure}`;
    return { choice: 'deny', reason: unusable ?? stderr, told, halts: decision.halts && !facts.firstDecides };
  }
  if (unusable) return { error: unusable };
  return failure && reading.kind !== 'json'
    ? { error: handler.type === 'http' ? failure : `exit ${exitCode}: ${failure}` }
    : decision;
}

function whyUnusable({ type }: Handler, reading: Reading): string | undefined {
  if (type === 'http' && reading.kind === 'text') return 'the response is neither empty nor a JSON object';
  if (reading.kind === 'unparsable') return `stdout looks like JSON but does not parse: ${reading.cause}`;
  return reading.kind === 'invalid' ? `the JSON is not a valid answer: ${reading.cause}` : undefined;
}

/** `updatedInput` replaces the whole input, and the result has to be a valid call. */
function checkRewrite(outcome: Outcome, payload?: Payload): Outcome {
  const { updatedInput, choice } = outcome;
  if (!updatedInput || choice === 'deny' || choice === 'defer') return outcome;
  const { tool_name = '', tool_input = {} } = payload ?? {};
  const brokenField = toolFacts(tool_name).required?.find(
    (field) => typeof updatedInput[field] !== typeof (tool_input[field] ?? ''),
  );
  if (!brokenField) return outcome;
  return { choice: 'deny', reason: `updatedInput has no valid ${brokenField}`, brokenField, halts: outcome.halts };
}

function effectOf(event: string, { choice, halts, context }: Outcome): Effect {
  const facts = factsOf(event);
  if (halts && choice !== 'ask' && choice !== 'defer') return 'halt';
  if (choice === 'deny' || (context && facts.context === 'holds')) return facts.refusal ?? 'proceed';
  return choice ?? 'proceed';
}

/** A turn that ends takes a pending prompt with it. A pending tool call still runs, and a stop is just what was asked. */
function preventsAction(event: string, effect: Effect, denies: boolean): boolean {
  const { refusal, hasTool, holdsAgent } = factsOf(event);
  if (effect !== 'halt') return effect === 'block';
  return refusal === 'block' && !holdsAgent && (denies || !hasTool);
}
