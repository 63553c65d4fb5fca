import { answerWithin, intentsIn } from '../../exec/reading/intents.ts';
import { isRefusal } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { subjectsOf } from '../../inputs/subjects.ts';
import { withoutRefusal } from '../../protocol/answer/refuse.ts';
import { factsOf } from '../../protocol/events.ts';
import { ON_BASH, tableGuard } from '../examples.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { holdsStubOutput, reportsOnStdout } from './checks.ts';
import { cutOff } from './cut-off.ts';
import { withoutWorktreePath } from './worktree-path.ts';

const ANSWER_KEY =
  /\b(hookSpecificOutput|permissionDecision|decision|additionalContext|systemMessage|continue)\\?["']?\s*:/;
const USE_AN_ENCODER =
  'Build the answer with a JSON encoder (jq -n --arg, json.dumps, JSON.stringify), and print it once.';
const DENY = `echo '{"decision": "block", "reason": "Write a migration instead."}'`;

export const malformed: Rule = {
  id: 'answer/malformed',
  severity: 'error',
  summary: 'Output meant as JSON that the client does not read as JSON.',
  about: `The client reads stdout as JSON only if all of it is one object. A log line before or after it, a second
object, or a quote from the input pasted into a string, and the whole answer is dropped. Often no error is shown.

Each input that the hook reacts to is sent again with quotes, new lines and backslashes in it. If only a file's
name with such characters breaks the answer, this is a note. So is text beside context, on an event where the model gets
plain stdout too. Plain text is no fault, and neither is broken JSON beside an exit 2 that refuses anyway.

An answer that \`process.exit\` cuts off on a large input counts too, and so does a WorktreeCreate hook that prints no path.`,
  example: {
    fires: { wire: ON_BASH, script: tableGuard(`echo 'Checking the schema'\n${DENY}`) },
    mended: { script: tableGuard(`echo 'Checking the schema' >&2\n${DENY}`) },
  },

  experiment: cutOff,

  check(result, campaign) {
    if (result.input.event === 'WorktreeCreate') return withoutWorktreePath(result, campaign);
    const { verdict, execution, input } = result;
    const fault = isRefusal(verdict) || verdict.background ? undefined : faultOf(result);
    if (!fault) return undefined;
    const isStubsNoise = fault.cause.startsWith('text') && holdsStubOutput(besideAnswer(execution.stdout), result);
    if (isStubsNoise && !reportsOnStdout(result, campaign)) return undefined;
    if (fault.cause.startsWith('text') && isContextAnyway(result)) {
      const message = `${fault.message}, so the model reads the JSON as it stands.`;
      const fix = 'Print plain text alone, which reaches the model on this event, or put all of it in the JSON.';
      return { ...fault, severity: 'note', message, fix, output: execution.stdout };
    }
    const refuses = /deny|block/.test(execution.stdout) && factsOf(input.event).refusal;
    const consequence = refuses ? withoutRefusal(input.event) : 'nothing in it is heeded';
    const found = { ...fault, message: `${fault.message}, so ${consequence}.`, output: execution.stdout };
    if (!takesOddPath(result)) return found;
    const when = 'That takes a path with a double quote in it, or with a backslash, as on Windows.';
    return { ...found, severity: 'note', message: `${found.message} ${when}` };
  },
};

/** The answer only gives context, and the client takes all of stdout for that. */
function isContextAnyway({ verdict, execution }: RunResult): boolean {
  const { json = {} } = answerWithin(execution.stdout) ?? {};
  return Boolean(verdict.context) && !json.systemMessage && intentsIn(json).every(({ kind }) => kind === 'context');
}

function besideAnswer(stdout: string): string {
  const { before = '', after = '' } = answerWithin(stdout) ?? {};
  return before + after;
}

/** Quotes are everyday in a command or a prompt, but not in a file's name. */
function takesOddPath({ input, execution }: RunResult): boolean {
  const odd = subjectsOf(input).flatMap(
    ({ kind, text }) => (kind === 'path' && text.match(/[^/]*["\\\t\n][^/]*/g)) || [],
  );
  return odd.some((name) => execution.stdout.includes(name));
}

function faultOf({ verdict: { reading }, execution: { stdout }, input }: RunResult): Diagnostic | undefined {
  const where = { names: /hookSpecificOutput|[dD]ecision|additionalContext|systemMessage/, at: 'message' } as const;
  if (reading.kind === 'unparsable') {
    const message = `The client cannot parse this answer (${reading.cause}) and records a hook error`;
    return { cause: 'does not parse', message, fix: USE_AN_ENCODER, ...where };
  }
  if (reading.kind !== 'text' || !ANSWER_KEY.test(stdout)) return undefined;

  const found = answerWithin(reading.text);
  // Text for the model may well quote JSON, and a log line may hold the payload.
  const isQuoted =
    found?.before &&
    (found.after ? factsOf(input.event).stdoutToModel : /[^\n]\{/.test(stdout) && 'hook_event_name' in found.json);
  if (found && !isQuoted && !reading.text.startsWith('[{')) {
    const [side, noise] = found.before ? ['before', found.before] : ['after', found.after];
    return {
      cause: `text ${side}`,
      message: `There is text ${side} the JSON, and the client silently takes all of it for plain text`,
      fix: 'Print nothing but the JSON object on stdout. Send everything else to stderr.',
      names: noise.split('\n')[0]?.slice(0, 30),
      at: 'message',
    };
  }
  if (isQuoted || !/^(["'[]?\s*\{)/.test(reading.text)) return undefined;
  const message = 'This is not one whole JSON object, and the client silently takes it for plain text';
  return { cause: 'does not parse', message, fix: USE_AN_ENCODER, ...where };
}
