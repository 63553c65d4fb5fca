import { partition, sortBy } from 'es-toolkit';
import type { RunResult } from '../exec/types.ts';
import { PERMISSION_MODES } from '../inputs/arbitraries.ts';
import { absolutePath } from '../inputs/paths.ts';
import { inputFor, subjectOf, withSubject } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { SUBAGENT, withFields } from '../inputs/variations.ts';
import { CALLER_INPUT } from '../protocol/events.ts';
import type { Campaign } from '../search/campaign.ts';
import { lineKey, lineOfSpot, type Spot, statementKeys } from '../source/spots.ts';
import { distinct, interleave } from '../support/lists.ts';
import { samplesOf } from '../support/patterns/samples.ts';
import { remembered } from '../support/remember.ts';
import { around, toldApart } from './pattern-diff.ts';
import { hasVerdict, type Pool, subjectText } from './pool.ts';
import type { Mutant, PatternDiff } from './types.ts';

const MOST_AIMED = 16;
const MOST_AFTER_AIMED = 6;
const MOST_UNAIMED = 24;
const MOST_CROSSED = 3;
const MOST_UNREACHED = 4;

/** The inputs on which a mutant may differ from the original, the likeliest first. */
export function candidatesFor(mutant: Mutant, pool: Pool, campaign: Campaign): Input[] {
  const decisions = nearestFirst(pool.decisions, mutant, campaign);
  const [decided, undecided] = partition(nearestFirst(pool.paths, mutant, campaign), ({ decision }) => !!decision);
  // A run that never comes to the change cannot show it. If none seems to, the trace may have missed the line.
  const all = interleave([decided, undecided]);
  const arriving = all.filter(arrivalTest(mutant, campaign));
  const known = (arriving.length > 0 ? arriving : all.slice(0, MOST_UNREACHED)).map(inputOf);
  if (mutant.patternDiff) {
    const aimed = distinct(aimedAt(mutant.patternDiff, pool.results, decisions, campaign.tools)).slice(0, MOST_AIMED);
    return distinct([...aimed, ...known.slice(0, MOST_AFTER_AIMED)]);
  }
  // An early exit shows only on an input that would otherwise come to a decision.
  const crossed = undecided
    .slice(0, MOST_CROSSED)
    .flatMap((exit) => decisions.slice(0, MOST_CROSSED).flatMap((decision) => combined(decision, exit)));
  const elsewhere = decisions.slice(0, 1).flatMap(({ input }) => inOtherSettings(input, campaign));
  return distinct([...known.slice(0, 2), ...interleave([known.slice(2), crossed, elsewhere])]).slice(0, MOST_UNAIMED);
}

/** The runs that came to the changed statement, and among those the ones that ended soonest after it. */
export function nearestFirst(results: RunResult[], mutant: Mutant, campaign: Campaign): RunResult[] {
  const at = spotOf(mutant, campaign);
  if (!at) return results;
  const { line } = lineOfSpot(at);
  const arrives = arrivalTest(mutant, campaign);
  const distance = ({ decision, trace }: RunResult): number => {
    const spots = [decision?.test, decision?.message].flatMap((one) => (one ? lineOfSpot(one) : []));
    const ends = [...spots, ...(trace?.lines.slice(-1) ?? [])].filter(({ path }) => path === at.in.path);
    // What stands above a change is less likely to depend on it.
    return Math.min(Number.MAX_SAFE_INTEGER, ...ends.map((end) => Math.max(end.line - line, 4 * (line - end.line))));
  };
  return sortBy(results, [(result) => Number(!arrives(result)), distance]);
}

/** Tells whether a run came to the changed statement. Without a trace of that file, it may have. */
function arrivalTest(mutant: Mutant, campaign: Campaign): (result: RunResult) => boolean {
  const spot = spotOf(mutant, campaign);
  if (!spot?.in.outline) return () => true;
  const statement = statementKeys(spot).map((key) => key.replace(/\+\d+$/, ''));
  return (result) => linesOf(result).size === 0 || statement.some((key) => linesOf(result).has(key));
}

function spotOf(mutant: Mutant, { model }: Campaign): Spot | undefined {
  const file = model.files.find(({ path }) => path === mutant.in.path);
  return file && { in: file, offset: mutant.start };
}

const linesOf = remembered(({ trace }: RunResult): Set<string> => new Set(trace?.lines.map(lineKey)));

/** Inputs that hold what led to a decision, and what led to an early exit: a field, a scene or a word. */
function combined(decision: RunResult, exit: RunResult): Input[] {
  const held = exit.trace?.comparisons.findLast(({ result }) => result);
  const [text] = held && subjectOf(decision.input) ? samplesOf(held.pattern) : [];
  return [...(text ? beside(decision, text.trim()).slice(0, 2) : []), merged(decision, exit), merged(exit, decision)];
}

/** The fields and scenes of both. Where they clash, the second wins. */
function merged({ input: first }: RunResult, { input: second }: RunResult): Input {
  const tables = (['files', 'env', 'programs'] as const).flatMap((key) =>
    first.scene?.[key] && second.scene?.[key] ? [[key, { ...first.scene[key], ...second.scene[key] }]] : [],
  );
  const scene = (first.scene || second.scene) && { ...first.scene, ...second.scene, ...Object.fromEntries(tables) };
  return { ...first, ...second, fields: { ...first.fields, ...second.fields }, scene };
}

function aimedAt(diff: PatternDiff, results: RunResult[], decided: RunResult[], tools: string[]): Input[] {
  const guesses = diff.samples();
  const telling = toldApart(diff, guesses, (text) => text);
  const samples = distinct([...telling.slice(0, 3), ...guesses.slice(0, 2)]);
  const known = toldApart(diff, results, subjectText);
  const knownOfEachKind = interleave([known.filter(hasVerdict), known.filter((result) => !hasVerdict(result))]).slice(
    0,
    4,
  );
  const hosts = around(diff, results, subjectText).filter(([, head, tail]) => head !== '' || tail !== '');
  const hostsOfEachAnswer = distinct(hosts, ([{ verdict }]) => verdict.reason ?? verdict.effect).slice(0, 4);
  const places = distinct(decided, ({ input }) => `${input.fields.tool_name} ${subjectOf(input)?.kind}`).slice(0, 4);
  return interleave([
    knownOfEachKind.map(inputOf),
    samples.flatMap((text) => decided.slice(0, 3).flatMap(({ input }) => asField(input, text, tools))),
    samples.flatMap((text) => places.map(({ input }) => saying(input, text))),
    samples.flatMap((text) => hostsOfEachAnswer.map(([{ input }, head, tail]) => saying(input, head + text + tail))),
    samples.flatMap((text) => decided.slice(0, 2).flatMap((result) => beside(result, text))),
  ]);
}

/** What a list names may be no text to look for, but a tool or a permission mode. */
function asField(input: Input, text: string, tools: string[]): Input[] {
  if (PERMISSION_MODES.includes(text)) return [withFields(input, { permission_mode: text })];
  const subject = subjectOf(input);
  const throughTool = subject && tools.includes(text) && inputFor(input.event, text, subject);
  return throughTool ? [throughTool] : [];
}

/** An exception shows only beside what the hook would otherwise refuse, and a wrapper only in front of it. */
function beside(result: RunResult, text: string): Input[] {
  const subject = subjectText(result);
  const kind = subjectOf(result.input)?.kind;
  const asPath = [subject + text, subject.replace(/[^/]*$/, (name) => `${text}/${name}`)];
  const asWords = [`${subject} ${text}`, `${text} ${subject}`, ...(kind === 'command' ? [`${subject} | ${text}`] : [])];
  return (kind === 'path' ? asPath : asWords).map((both) => saying(result.input, both));
}

function saying(input: Input, text: string): Input {
  const kind = subjectOf(input)?.kind;
  if (kind === 'path') return withSubject(input, absolutePath(text));
  // Hooks tend to trim a command, so one that starts or ends with a separator gets a word there.
  const whole = text.replace(/^(?=[\s;&|])/, 'true').replace(/(?<=[\s;&|])$/, 'true');
  return withSubject(input, kind === 'command' ? whole : text);
}

function inOtherSettings(input: Input, { model }: Campaign): Input[] {
  const modes = PERMISSION_MODES.map((permission_mode) => ({ permission_mode }));
  const asksWho = CALLER_INPUT.some((field) => model.code.includes(field));
  return input.fields.tool_name && asksWho ? [SUBAGENT, ...modes].map((fields) => withFields(input, fields)) : [];
}

function inputOf({ input }: RunResult): Input {
  return input;
}
