import { basename } from 'node:path';
import { maxBy, minBy, omit } from 'es-toolkit';
import { factsOf } from '../protocol/events.ts';
import { ownWrites } from '../sandbox/writes.ts';
import type { SourceModel } from '../source/model.ts';
import type { Phrase, Spot } from '../source/spots.ts';
import { anchorOf, lineKey, lineOfSpot, messagesIn, spotAt, tokensBehind, turnsIn } from '../source/spots.ts';
import { distinct } from '../support/lists.ts';
import { answerKey } from './reading/answer.ts';
import { isAnswered, isRefusal } from './reading/outcome.ts';
import { crashLine, ownWords, saysItRefuses } from './reading/words.ts';
import { programOf } from './trace/program-of.ts';
import type { Comparison } from './trace/types.ts';
import type { RunResult } from './types.ts';

/** One way in which a hook acts. In a guard that is driven by a table, each row is one. */
export interface Decision {
  kind: 'refuses' | 'approves' | 'speaks' | 'writes' | 'starts';
  /** The same after lines have moved, and after other rules have changed. */
  key: string;
  /** The last test of the input that held before it. */
  comparison?: Comparison;
  /** Where that test's pattern, the words of the answer, and the exit stand. */
  test?: Spot;
  message?: Spot;
  exit?: Spot;
}

/** Programs with which a hook only looks at its input and its surroundings. */
const PLUMBING =
  /^(jq|[ef]?grep|rg|sed|g?awk|cat|tr|cut|head|tail|wc|sort|uniq|rev|tac|paste|seq|expr|bc|basename|dirname|realpath|readlink|date|git|ls|find|stat|uname|mkdir|source|\.|sleep|(ba|da)?sh|python[\d.]*|node|perl)$/;
const MOST_MESSAGES = 3;
const LONGEST_MESSAGE = 200;
/** Fields that say only where an event belongs. */
const ROUTING = ['tool_name', 'hook_event_name'];

export function decisionOf(result: RunResult, model: SourceModel): Decision | undefined {
  const kind = kindOfDecision(result, model);
  if (!kind) return undefined;
  const turnOf = turnsIn(result.trace?.lines ?? []);
  const hasRun = (spot: Spot): boolean => turnOf(spot) >= 0 || !spot.in.outline;
  const said = unescaped(ownWords(result));
  const messages = messagesIn(model, said);
  // A helper that words every refusal runs after the line that gives it the reason.
  const whole = messages.filter((phrase) => hasRun(phrase) && phrase.parts.every((part) => said.includes(part)));
  const message = minBy(whole.slice(0, MOST_MESSAGES), turnOf) ?? messages.find(hasRun) ?? messages[0];
  const exit = exitOf(result, model, turnOf);
  const comparison =
    kind === 'refuses' || kind === 'approves' || kind === 'speaks' ? decidingTest(result, model) : undefined;
  const test = comparison && spotOfTest(comparison, model);

  // Two refusals behind one test differ in their words. Without words, a refusal is known by its exit.
  const fallback =
    kind === 'starts' ? startedBy(result, model) : result.trace || kind === 'writes' ? '' : answerKey(result);
  const way =
    message?.parts.join(' ').slice(0, LONGEST_MESSAGE) ?? (kind === 'refuses' && exit ? anchorOf(exit) : fallback);
  const key = [kind, comparison ? rowOf(comparison, model) : '', way].join('\n');
  return { kind, key, comparison, test, message, exit };
}

/** What a comparison stands for in the source. The patterns that are made from one row of a table share it. */
export function rowOf(comparison: Comparison, model: SourceModel): string {
  const rows = tokensOfTest(comparison, model).filter(({ isListed }) => isListed);
  return rows.length > 0 ? distinct(rows.map(({ token }) => token.text)).join('\n') : comparison.written;
}

/** A shell script has no table in the application's code, however many of those files it names. */
function tokensOfTest({ written, path }: Comparison, model: SourceModel): Phrase[] {
  const isInShell = model.files.find((file) => file.path === path)?.language === 'shell';
  return tokensBehind(model, written).filter(
    ({ in: file }) => !isInShell || file === model.files[0] || /^(shell|data)$/.test(file.language),
  );
}

/** The pattern's own token: on the line of the test if it is there, and else in its table. */
export function spotOfTest(comparison: Comparison, model: SourceModel): Spot | undefined {
  const tokens = tokensOfTest(comparison, model);
  const isHere = (spot: Spot): boolean => lineKey(lineOfSpot(spot)) === lineKey(comparison);
  return tokens.find(isHere) ?? tokens.find(({ isListed }) => isListed) ?? tokens[0] ?? spotAt(model, comparison);
}

function kindOfDecision(result: RunResult, model: SourceModel): Decision['kind'] | undefined {
  const { verdict, execution, input } = result;
  const { exitCode, stdout, stderr, written } = execution;
  if (!isAnswered(result) || result.lack || (crashLine(stderr) && !isRefusal(verdict))) return undefined;
  const triesTo =
    (exitCode !== 0 && exitCode < 126) ||
    /"(?:deny|block|ask|defer)"/.test(stdout.replace(JSON.stringify(result.payload), '')) ||
    (!verdict.context && saysItRefuses(ownWords(result)));
  if (isRefusal(verdict) || (triesTo && factsOf(input.event).refusal)) return 'refuses';
  if (verdict.effect === 'allow' || verdict.updatedInput) return 'approves';
  const isEmpty =
    /^\s*(\{\s*("(continue|suppressOutput)":\s*true,?\s*)*\})?\s*$/.test(stdout) || stdout.startsWith('{"session_id"');
  if (!isEmpty || stderr.trim() !== '') return 'speaks';
  if (ownWrites(written).length > 0) return 'writes';
  return startedBy(result, model) ? 'starts' : undefined;
}

function startedBy({ execution, trace }: RunResult, { files }: SourceModel): string {
  const traced = (trace?.programs ?? []).flatMap((call) => (call.asked ? [] : basename(programOf(call))));
  const names = [
    ...execution.calls.map(({ program }) => program),
    ...traced.filter((name) => !PLUMBING.test(name) && !files.some(({ path }) => basename(path) === name)),
  ];
  return distinct(names).sort().join();
}

/** In a JSON answer, a message is written with escapes. */
function unescaped(output: string): string {
  return output.replace(/\\u([\da-f]{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

function exitOf({ trace, execution }: RunResult, model: SourceModel, turnOf: (spot: Spot) => number): Spot | undefined {
  if (!trace) return undefined;
  const exits = model.files.flatMap((file) =>
    (file.outline?.exits ?? []).flatMap(({ code, start }) =>
      code === execution.exitCode ? { in: file, offset: start } : [],
    ),
  );
  const chosen = maxBy(
    exits.filter((spot) => turnOf(spot) >= 0),
    turnOf,
  );
  const last = trace.lines.findLast(({ path }) => path !== '') ?? trace.lines.at(-1);
  return (execution.exitCode !== 0 ? chosen : undefined) ?? (last && spotAt(model, last));
}

/** A test that only compares the hook's own words, such as its verdict with "deny", is no ground for it. */
function decidingTest({ trace, payload, input }: RunResult, model: SourceModel): Comparison | undefined {
  const given = JSON.stringify([omit(payload, ROUTING), input.scene, input.transcript]).toLowerCase();
  const isOfInput = ({ subject }: Comparison): boolean => {
    if (subject === undefined) return true;
    const isThere = given.includes(JSON.stringify(subject).slice(1, -1).toLowerCase());
    return subject !== '' && !ROUTING.some((key) => payload[key] === subject) && (isThere || !model.hasToken(subject));
  };
  return trace?.comparisons.findLast((one) => one.result && isOfInput(one));
}
