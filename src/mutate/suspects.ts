import type { RunResult } from '../exec/types.ts';
import { PERMISSION_MODES } from '../inputs/arbitraries.ts';
import { absolutePath } from '../inputs/paths.ts';
import { inputFor, subjectOf, withSubject } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { SUBAGENT, withFields } from '../inputs/variations.ts';
import { distinct, interleave, spread } from '../support/lists.ts';
import { around, toldApart } from './pattern-diff.ts';
import { decides, type Pool, subjectText } from './pool.ts';
import type { Mutation, PatternDiff } from './types.ts';

const MOST_AIMED = 16;
const MOST_EXAMPLES_AFTER_AIMED = 6;
const MOST_UNAIMED = 40;

/** The inputs on which a mutant may differ from the original, the likeliest first. */
export function suspectsFor({ contrast, start }: Mutation, source: string, pool: Pool, tools: string[]): Input[] {
  const distance = ({ verdict }: RunResult): number => distanceTo(source, start, verdict.reason);
  const decided = pool.examples.filter(decides).toSorted((a, b) => distance(a) - distance(b));
  const undecided = pool.examples.filter((result) => !decides(result));
  const examples = interleave([decided, undecided]).map(inputOf);
  if (contrast) {
    const aimed = distinct(aimedAt(contrast, pool.results, decided, tools)).slice(0, MOST_AIMED);
    return distinct([...aimed, ...examples.slice(0, MOST_EXAMPLES_AFTER_AIMED)]);
  }
  const elsewhere = decided.slice(0, 1).flatMap(({ input }) => inOtherSettings(input));
  const others = [pool.results.filter(decides), pool.results.filter((result) => !decides(result))].map((results) =>
    spread(results, MOST_UNAIMED / 2),
  );
  const rest = interleave([examples.slice(2), ...others.map((results) => results.map(inputOf)), elsewhere]);
  return distinct([...examples.slice(0, 2), ...rest]).slice(0, MOST_UNAIMED);
}

function aimedAt(contrast: PatternDiff, results: RunResult[], decided: RunResult[], tools: string[]): Input[] {
  const guesses = contrast.samples();
  const telling = toldApart(contrast, guesses, (text) => text);
  const samples = distinct([...telling.slice(0, 3), ...guesses.slice(0, 2)]);
  const known = toldApart(contrast, results, subjectText);
  const knownOfEachKind = interleave([known.filter(decides), known.filter((result) => !decides(result))]).slice(0, 4);
  const hosts = around(contrast, results, subjectText).filter(([, head, tail]) => head !== '' || tail !== '');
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

function inOtherSettings(input: Input): Input[] {
  const modes = PERMISSION_MODES.map((permission_mode) => ({ permission_mode }));
  return input.fields.tool_name ? [SUBAGENT, ...modes].map((fields) => withFields(input, fields)) : [];
}

/** How far the words of a reason stand from a change. Those that follow it are likelier to depend on it. */
function distanceTo(source: string, offset: number, reason = ''): number {
  const phrases = reason.match(/\w+ \w+ \w+/g) ?? [];
  const once = phrases.filter(
    (phrase) => source.includes(phrase) && source.indexOf(phrase) === source.lastIndexOf(phrase),
  );
  const gaps = once.map((phrase) => source.indexOf(phrase) - offset);
  return Math.min(source.length * 4, ...gaps.map((gap) => (gap < 0 ? -gap * 4 : gap)));
}

function inputOf({ input }: RunResult): Input {
  return input;
}
