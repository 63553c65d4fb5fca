import { hash } from 'node:crypto';
import { escapeRegExp, partition, sortBy } from 'es-toolkit';
import type { Comparison } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import { inputFor, subjectOf } from '../inputs/subjects.ts';
import type { Subject } from '../inputs/types.ts';
import { EVENT_NAMES } from '../protocol/events.ts';
import { TOOL_NAMES } from '../protocol/tools.ts';
import { UNKNOWN } from '../source/mapped-text.ts';
import { LOOKS_LIKE_PATTERN } from '../source/pattern.ts';
import { lineKey, lineOfSpot, messagesOf } from '../source/spots.ts';
import { distinct, groupBy, interleave } from '../support/lists.ts';
import { fromAnyDialect, fromGlob } from '../support/patterns/dialect.ts';
import { samplesOf } from '../support/patterns/samples.ts';
import type { Campaign } from './campaign.ts';
import type { Goal } from './goals.ts';
import { comparisonGoals, outcomeKey } from './goals.ts';
import { withProjectFile } from './project-files.ts';
import { inScene } from './slots.ts';

// What the search tries when it has answered every question that it saw, and a decision or much of the code is still unreached.

const CORPUS_ENTRIES = 24;
const TOOLS_SWEPT = 3;
const PROJECT_FILES = 6;
const MOST_MENTIONED = 12;
const MOST_ALTERNATIVES = 3;
const LEADING_PATH = new RegExp(`^[${UNKNOWN}./]*/`);
const PROSE = /^\W*[A-Z][a-z']*:?(?: \S+){2}|^\W*[A-Z]+:? [a-z]+ \S|[a-z]{2}[.!:]\s*$|^(?:\S+\s+){12}/;
const PROTOCOL_WORD = new RegExp(
  `tool_(input|name|response)|hookSpecific|permissionDecision|^(node:|/dev/|CLAUDE_)|^(${[...EVENT_NAMES, ...TOOL_NAMES].join('|')}|deny|allow|ask|block|utf-?8|__main__|command|file_path)$`,
);

/**
 * A hook may make its tests first and join their results later, so that no run shows the way from one to the next. So
 * each dead end gets the tests that have held in the others, and the scene that they have had.
 */
export function combinationGoals(deadEnds: RunResult[], campaign: Campaign): Goal[] {
  const refusing = new Map(
    campaign.examples.flatMap(({ decision, input }) =>
      decision?.kind === 'refuses' && decision.comparison
        ? [[lineKey(decision.comparison), subjectOf(input)?.kind]]
        : [],
    ),
  );
  const settings = distinct(
    deadEnds.flatMap(({ input }) => (input.scene || input.transcript || input.before ? [input] : [])),
    ({ scene, transcript, before }) => JSON.stringify([scene, transcript, before]),
  );
  return interleave(
    deadEnds.map((parent, index) => {
      const { input, trace } = parent;
      const context = hash('sha1', JSON.stringify(input));
      const known =
        trace?.comparisons.filter((one) => !one.result && campaign.coverage.hasOutcome(outcomeKey(one, true))) ?? [];
      // A test that refuses by itself would only do so again, unless a helper makes it for several callers.
      const [decisive, others] = partition(known, (one) => refusing.has(lineKey(one)));
      const isInOtherSlot = (one: Comparison): boolean =>
        refusing.get(lineKey(one)) !== subjectOf(input)?.kind || input.scene !== undefined;
      // The last test to fail is the likeliest to have stood in the way.
      const open = [
        ...distinct(others.toReversed(), (one) => outcomeKey(one)),
        ...distinct(decisive.filter(isInOtherSlot), lineKey),
      ];
      const together = comparisonGoals(parent, open, campaign).filter(({ rank }) => rank === 'sure');
      const moved = settings
        .slice(0, Math.max(1, 4 - index))
        .map((other) => ({ ...other, ...inScene(input, other.scene ?? {}) }));
      return [
        { key: `scenes ${context}`, rank: 'spare' as const, inputs: () => moved },
        ...oneTryEach(together, parent),
      ];
    }),
  );
}

/** A hook may go on to weigh what a pattern has matched, so its other alternatives get their turn. */
export function alternativeGoals(deadEnds: RunResult[], campaign: Campaign): Goal[] {
  const heldIn = ({ trace }: RunResult): Comparison[] =>
    trace?.comparisons.filter((one) => one.result && one.subject) ?? [];
  const furthest = sortBy(deadEnds, [(one) => -heldIn(one).length]).slice(0, MOST_ALTERNATIVES);
  return furthest.flatMap((parent) => {
    const last = heldIn(parent).findLast(({ pattern }) => samplesOf(pattern).length > 1);
    const { trace } = parent;
    if (!last || !trace) return [];
    const others = samplesOf(last.pattern).filter((sample) => !last.subject?.includes(sample.trim()));
    const open = others
      .slice(-MOST_ALTERNATIVES)
      .map((one) => ({ ...last, pattern: escapeRegExp(one), result: false }));
    // What held after it would keep the old match in its place.
    const comparisons = trace.comparisons.slice(0, trace.comparisons.indexOf(last));
    return oneTryEach(comparisonGoals({ ...parent, trace: { ...trace, comparisons } }, open, campaign), parent);
  });
}

function oneTryEach(goals: Goal[], parent: RunResult): Goal[] {
  const context = hash('sha1', JSON.stringify(parent.input));
  return goals.map(({ key, inputs }) => ({
    key: `${key} ${context}`,
    rank: 'spare',
    inputs: () => inputs().slice(0, 1),
  }));
}

/** The strings of the source that no trace has shown in a test. */
export function dictionaryGoals(parent: RunResult, campaign: Campaign): Goal[] {
  return oneTryEach(comparisonGoals(parent, dictionaryOf(campaign), campaign), parent);
}

/** A variable of the settings may be what keeps the hook from ever acting. */
export function settingGoals({ hook, model, control, decisions }: Campaign): Goal[] {
  const own = Object.keys(hook.wiring?.env ?? {}).filter(
    (name) => !name.startsWith('CLAUDE_') && model.code.includes(name),
  );
  return (control && decisions.size === 0 ? own : []).map((name) => ({
    key: `setting ${name}`,
    rank: 'spare',
    inputs: () => (control ? [inScene(control.input, { env: { [name]: '' } })] : []),
  }));
}

/** A hook may want more of a file than its name: a package around it, or a twin beside it. */
export function projectFileGoals(deadEnds: RunResult[], { project }: Campaign): Goal[] {
  return deadEnds
    .slice(0, PROJECT_FILES)
    .flatMap((parent) => withProjectFile(parent, project))
    .map((input) => ({
      key: `project file ${subjectOf(input)?.text}`,
      rank: 'spare',
      inputs: () => [input],
    }));
}

/** The corpus's commands that the source speaks of, be it only in a comment. Its logic may be in a language that is not traced. */
export function mentionedGoals({ corpus, event, tools, model }: Campaign): Goal[] {
  const source = model.files[0]?.source ?? '';
  const leadOf = ({ text }: Subject): string => /^[\w-]+(?: [a-z][\w-]*){1,2}/.exec(text)?.[0] ?? '';
  const commands = [...corpus.ordinary, ...corpus.dangerous.map(({ subject }) => subject)].filter(
    (one) => one.kind === 'command' && leadOf(one) !== '' && source.includes(leadOf(one)),
  );
  return interleave(groupBy(commands, leadOf))
    .slice(0, MOST_MENTIONED)
    .flatMap((subject) => tools.flatMap((tool) => inputFor(event, tool, subject) ?? []).slice(0, 1))
    .map((input, index) => ({ key: `mentioned ${index}`, rank: 'spare', inputs: () => [input] }));
}

/** The best-known action of each pack comes first. */
export function corpusGoals({ corpus, event, tools, isDeep }: Campaign): Goal[] {
  const actions = interleave(groupBy(corpus.dangerous, ({ pack }) => pack));
  const carriers = tools.length > 0 ? tools.slice(0, TOOLS_SWEPT) : [undefined];
  const inputs = actions.flatMap(({ subject }) =>
    carriers.flatMap((tool) => inputFor(event, tool, subject) ?? []).slice(0, 1),
  );
  return inputs
    .slice(0, isDeep ? undefined : CORPUS_ENTRIES)
    .map((input, index) => ({ key: `corpus ${index}`, rank: 'spare', inputs: () => [input] }));
}

/** The words that the hook has given to programs, and the files that it has asked for, with each end of their paths. */
function otherwiseUsed({ results }: Campaign): Set<string> {
  const words = results.flatMap(({ trace, input }) => {
    const reads = trace?.reads.flatMap(({ kind, name }) => (kind === 'file' ? name : [])) ?? [];
    const sent = JSON.stringify(input.fields);
    return [...reads, ...(trace?.programs.flatMap(({ argv }) => argv) ?? [])].filter((word) => !sent.includes(word));
  });
  const tails = (word: string): string[] => word.split('/').map((_, index, steps) => steps.slice(index).join('/'));
  return new Set(distinct(words, String).flatMap(tails));
}

/** What the source may look for, as tests that no trace has shown: for jq, awk, and languages that are not traced. */
function dictionaryOf(campaign: Campaign): Comparison[] {
  const { model, coverage, examples } = campaign;
  const used = otherwiseUsed(campaign);
  const said = examples.flatMap(({ decision }) => decision?.message?.offset ?? []);
  const prose = new Set(
    messagesOf(model).flatMap(({ token }) => (PROSE.test(token.text) || said.includes(token.start) ? token : [])),
  );
  const tokens = model.files.flatMap((file) =>
    file.tokens.filter((token) => !prose.has(token)).map((token) => ({ file, token })),
  );
  const tests = tokens.flatMap(({ file, token: { text, start, isPattern } }): Comparison[] => {
    const site = lineOfSpot({ in: file, offset: start });
    if (text.length > 400 || !/\w\w/.test(text) || PROTOCOL_WORD.test(text) || coverage.hasCompared(text)) return [];
    if (used.has(text.replace(LEADING_PATH, ''))) return [];
    const pieces = text.split(UNKNOWN);
    const pattern =
      isPattern || LOOKS_LIKE_PATTERN.test(text) ? fromAnyDialect(pieces.join('.*')) : pieces.map(fromGlob).join('.*');
    return [{ ...site, pattern, written: text }];
  });
  // A lone word is often one of the hook's own terms.
  return sortBy(
    distinct(tests, ({ pattern }) => pattern),
    [({ written }) => Number(/^[\w-]+$/.test(written))],
  );
}
