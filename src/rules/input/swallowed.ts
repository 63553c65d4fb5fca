import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sameAnswer } from '../../exec/reading/answer.ts';
import { isAnswered, isRefusal } from '../../exec/reading/outcome.ts';
import { crashLine } from '../../exec/reading/words.ts';
import type { Trace } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';
import { variablesIn } from '../../inputs/phantoms.ts';
import { isMcpTool } from '../../protocol/tools.ts';
import { ownWrites } from '../../sandbox/writes.ts';
import type { Campaign } from '../../search/campaign.ts';
import { lineOf } from '../../source/model.ts';
import { anchorOf, lineKey, placeOfSpot, spotAt } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import { plainestFirst } from '../plainest.ts';
import type { Diagnostic } from '../types.ts';

// Failures that end in exit 0, so that nobody hears of them.

type Caught = Trace['errors'][number];

/** Errors that only a mistake in the code can raise. A file that is not there, or a host, is no such thing. */
const MISTAKES =
  /^(NameError|UnboundLocalError|AttributeError|TypeError(?!: fetch failed)|KeyError|ReferenceError|Unicode\w+Error|OperationalError: (near|unrecognized)|SyntaxError: Invalid regular expression)/;
/** How runtimes word a failure to parse or to hand on a payload, and those mistakes. */
const LOGGED =
  /Argument list too long|\bE2BIG\b|Invalid (control character|\\escape)|Expecting (value|',' delimiter|property name)|Unterminated string|Bad (control|escaped) character|Unexpected (token|end of JSON)|parse error: |Cannot index \w+ with|object has no attribute|Cannot read properties of|name '\w+' is not defined/;
const GARBLED = /control character|escape|Unterminated|delimiter/i;
const HAND_IT_ON = `Hand the payload on unchanged: printf '%s' "$input", since echo under sh expands backslashes. Never paste it into source.`;
const WRONG_SHAPE = /'(list|str)' object|(list|string) indices|Cannot index (array|string)/;

/** We do not know an MCP tool's parameters, but we know that its response is a list or a string. */
export function isFairToMcp({ payload }: RunResult, error: string): boolean {
  return !isMcpTool(payload.tool_name ?? '') || ('tool_response' in payload && WRONG_SHAPE.test(error));
}

/** A failure that the hook only notes, in a file or on a stream that nobody reads. */
export function loggedFailure(result: RunResult, { project }: Campaign): Diagnostic | undefined {
  const { execution, verdict, payload } = result;
  if (execution.exitCode !== 0 || isRefusal(verdict) || verdict.context) return undefined;
  // A file that the project holds may tell of old failures.
  const logs = ownWrites(execution.written).filter(({ path }) => !existsSync(join(project.root, path)));
  const given = JSON.stringify([payload, result.input.transcript]);
  for (const { path, text = '' } of [...logs, { path: undefined, text: execution.stderr }]) {
    const line = text.split('\n').find((one) => LOGGED.test(one));
    const error = line && LOGGED.exec(line)?.[0];
    if (!error || given.includes(error) || !isFairToMcp(result, line)) continue;
    return {
      cause: `logged ${error.replace(/'\w+'/, '')}`,
      severity: 'warning',
      message: `The hook fails on this input, notes it only ${path ? `in ${path}` : 'on stderr'}, and exits 0. So its work is skipped, and nobody is told.`,
      fix: fixFor(error),
      output: line.slice(0, 300),
    };
  }
  return undefined;
}

/** The mend for a run that crashed on a payload which the hook itself had changed. */
export function fixForGarbling({ execution }: RunResult): string | undefined {
  return GARBLED.test(crashLine(execution.stderr) ?? '') ? HAND_IT_ON : undefined;
}

export function fixFor(error: string): string {
  if (/too long|E2BIG/.test(error))
    return 'Hand the payload on through stdin: an argument or a variable holds only 128 KB.';
  if (/cannot create|\.(log|jsonl): No such/.test(error))
    return 'Make the folder first (mkdir -p): a redirection fails before its command starts.';
  if (/line 1 column 1|end of JSON/.test(error))
    return 'Read stdin once, and hand that text on. A script that is given as a heredoc takes the place of stdin.';
  if (GARBLED.test(error)) return HAND_IT_ON;
  return WRONG_SHAPE.test(error)
    ? 'Check the type first: the response of an MCP tool is a list of blocks or a string, and that of Bash an object.'
    : 'Handle this input, or narrow the matcher so that it does not arrive.';
}

/** A mistake that a handler for all errors hides. */
export async function* caughtMistakes(campaign: Campaign): AsyncIterable<Diagnostic> {
  const caught = plainestFirst(campaign.results).flatMap((result) => {
    const error = skipsWork(result) && (mistakeIn(result, campaign) ?? unreadPayloadIn(result, campaign));
    return error ? { result, error } : [];
  });
  for (const { result, error } of distinct(caught, (one) => lineKey(one.error))) {
    const spot = spotAt(campaign.model, error);
    const cold = await campaign.try(result.input, { cold: true });
    if (!spot || !sameAnswer(cold, result) || loggedFailure(cold, campaign)) continue;
    yield {
      cause: 'caught',
      decision: anchorOf(spot),
      severity: 'warning',
      message: `The hook fails on this input, catches the error and exits 0, so its work is skipped: ${error.text.split('\n')[0]}`,
      fix: fixFor(error.text),
      place: placeOfSpot(spot),
      input: result.input,
    };
  }
}

export function mistakeIn(result: RunResult, campaign: Campaign): Caught | undefined {
  return result.trace?.errors.findLast(
    (error) => MISTAKES.test(error.text) && isFairToMcp(result, error.text) && !isExpected(error, campaign),
  );
}

/** The hook fails to parse JSON, with nothing but its payload to parse: stdin was used up, or the text was changed. */
function unreadPayloadIn({ trace }: RunResult, { model }: Campaign): Caught | undefined {
  // What it parses is a variable that is never set, which input/phantom says.
  if (variablesIn(model.code).length > 0) return undefined;
  const hasOtherSource = trace?.reads.some(({ kind }) => kind === 'file' || kind === 'field');
  // A program of the project is named by its path. Any other may have printed what is parsed.
  const asksPrograms = trace?.programs.some(
    ({ argv: [name = ''], asked }) => !asked && !/\/|^(cat|python[\d.]*|node|(ba)?sh)$/.test(name),
  );
  return hasOtherSource || asksPrograms
    ? undefined
    : trace?.errors.find(({ text }) => /^(JSONDecodeError|SyntaxError: .*JSON)/.test(text));
}

function skipsWork(result: RunResult): boolean {
  const { input, execution, verdict, lack } = result;
  const isReal = !input.invented && !input.scene?.without && !lack;
  return isReal && isAnswered(result) && execution.exitCode === 0 && verdict.effect === 'proceed' && !verdict.context;
}

/** A handler that names the error, as `except KeyError` does, is the hook's way to ask a question. */
function isExpected(error: Caught, { model, decisions }: Campaign): boolean {
  const spot = spotAt(model, error);
  const [name = ''] = error.text.split(':');
  const line = spot ? lineOf(spot.in, spot.offset) : name;
  // So is a bare `catch` around a field that may be missing, in a hook that works.
  return line.includes(name) || (name === 'TypeError' && /\bcatch\s*\{/.test(line) && decisions.size > 0);
}
