import { type IntendedDecision, intentsIn } from '../../exec/reading/intents.ts';
import { isRefusal } from '../../exec/reading/outcome.ts';
import { isSuccessNotice } from '../../exec/reading/purpose.ts';
import { toRefuse, withoutRefusal } from '../../protocol/answer/refuse.ts';
import { factsOf } from '../../protocol/events.ts';
import type { JsonObject, Verdict } from '../../protocol/types.ts';
import { textAt } from '../../support/json/values.ts';
import { ON_BASH, tableGuard } from '../examples.ts';
import type { Rule } from '../types.ts';

const FIELDS = '"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "Migrate."';

export const ignored: Rule = {
  id: 'answer/ignored',
  severity: 'error',
  summary: 'Valid JSON whose decision or context the client drops.',
  about: `A key in the wrong place, such as a top-level \`permissionDecision\`, does nothing and reports nothing. A known key
with a wrong type or value, or a missing \`hookEventName\`, voids the whole answer, a refusal included. If the answer asks for
nothing, or if all that is lost is a notice of success, that is a warning.

An extra key is no fault where the answer also says the same in a way that the client heeds.`,
  example: {
    fires: { wire: ON_BASH, script: tableGuard(`echo '{${FIELDS}}'`) },
    mended: { script: tableGuard(`echo '{"hookSpecificOutput": {${FIELDS}}}'`) },
  },

  check({ verdict, execution, input: { event } }) {
    const { reading, error } = verdict;
    if (!('json' in reading) || verdict.background || (execution.exitCode === 2 && isRefusal(verdict)))
      return undefined;
    const intents = intentsIn(reading.json);
    const output = execution.stdout;
    const voidedBy = reading.kind === 'invalid' ? reading.cause : error?.includes('hookEventName') && error;
    if (voidedBy) {
      const intent = intents.find(({ kind }) => kind === 'refuse') ?? intents[0];
      const consequence = intent?.kind === 'refuse' ? `, so ${withoutRefusal(event)}` : '';
      const key =
        voidedBy
          .match(/^[\w.]+/)?.[0]
          .split('.')
          .at(-1) ?? '';
      return {
        cause: `void ${key}`,
        message: `The client drops this whole answer and records a hook error${consequence}: ${key === 'decision' ? `"decision" cannot be ${JSON.stringify(reading.json.decision)}` : voidedBy}.`,
        fix: intent ? properForm(event, intent) : withoutKey(key, reading.json),
        // With nothing in it to lose, the hook's error is all the harm.
        severity: intent || reading.json.systemMessage || reading.json.decision === 'approve' ? 'error' : 'warning',
        names: key || 'hookSpecificOutput',
        at: 'message',
        output,
      };
    }

    const lost = intents.find((intent) => isLost(intent, verdict, event));
    if (!lost) return undefined;
    const where = lost.path.length === 1 ? `a top-level "${lost.path[0]}"` : `"${lost.path.join('.')}"`;
    const consequence = lost.kind === 'refuse' ? withoutRefusal(event) : RESULTS[lost.kind];
    return {
      cause: `lost ${lost.path.join('.')}`,
      message: `On ${event} the client silently ignores ${where}, so ${consequence}.`,
      fix: properForm(event, lost),
      // Under so plain a key, the text may be a label for a log.
      severity:
        lost.path.join() === 'context' || isSuccessNotice(textAt(reading.json, lost.path.join('.')) ?? '')
          ? 'warning'
          : 'error',
      names: lost.path.at(-1),
      at: 'message',
      output,
    };
  },
};

const RESULTS = {
  ask: 'the user is not asked',
  allow: 'nothing is approved',
  context: 'the model never sees that text',
  rewrite: 'the tool gets its input unchanged',
};

/** "approve" is the nearest valid value to "allow", and would switch off the permission prompt. */
function withoutKey(key: string, json: JsonObject): string {
  const meansNothing = key === 'decision' && /^(allow|continue|proceed|ok|pass)$/i.test(String(json.decision));
  return meansNothing
    ? 'To let the action go its usual way, leave "decision" out, or print nothing.'
    : 'Give that key a value that the client accepts, or leave it out.';
}

function isLost({ kind, path }: IntendedDecision, verdict: Verdict, event: string): boolean {
  const { output = {} } = factsOf(event);
  if (isRefusal(verdict) && (kind !== 'context' || verdict.reason)) return false;
  switch (kind) {
    case 'refuse':
      // The right key on the wrong event is for answer/does-not-block.
      return !['decision', 'continue'].includes(path.join('.'));
    case 'allow':
      return verdict.effect !== 'allow' && ('permissionDecision' in output || 'decision' in output);
    case 'context':
      return !verdict.context;
    default:
      return !verdict.updatedInput;
  }
}

function properForm(event: string, { kind }: IntendedDecision): string {
  const { output = {}, context } = factsOf(event);
  const print = (fields: object): string =>
    `Print ${JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...fields } })}.`;
  if (kind === 'refuse') return toRefuse(event);
  if (kind === 'context') {
    return context
      ? print({ additionalContext: '...' })
      : `No context reaches the model on ${event}. Add it on SessionStart or UserPromptSubmit.`;
  }
  const rewritten = kind === 'rewrite' && { updatedInput: {} };
  if ('permissionDecision' in output) return print(rewritten || { permissionDecision: kind });
  if ('decision' in output && kind !== 'ask') return print({ decision: { behavior: 'allow', ...rewritten } });
  return 'Only a PreToolUse hook can do that.';
}
