import { once, sortBy } from 'es-toolkit';
import { hasChoked } from '../exec/reading/words.ts';
import type { Comparison, ProgramCall } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import { absolutePath, projectRelative } from '../inputs/paths.ts';
import { sampleText } from '../inputs/payload/templates.ts';
import { reaches } from '../inputs/reach.ts';
import { inputFor, subjectOf } from '../inputs/subjects.ts';
import type { Input } from '../inputs/types.ts';
import { isRejectedCall } from '../protocol/tools.ts';
import { lineKey } from '../source/spots.ts';
import { samplesOf } from '../support/patterns/samples.ts';
import type { Campaign } from './campaign.ts';
import { inScene, type Slot, slotsIn } from './slots.ts';
import type { Origin } from './solve.ts';
import { originsOf, solutions } from './solve.ts';

/** Something that the search wants to see the hook do, and the inputs that may bring it about. */
export interface Goal {
  /** One goal with each key is taken up. */
  key: string;
  /** `sure`: the trace shows what to change. `blind`: it is a guess. `spare`: only while something is unreached. */
  rank: 'sure' | 'blind' | 'spare';
  /** The best first. They are made when the goal's turn comes. */
  inputs(): Input[];
  /** The outcome of a comparison that meets it, in whichever run. */
  outcome?: string;
  /** Otherwise, whether the run of one of its inputs has met it. Without either, all its inputs are run. */
  isMet?(result: RunResult): boolean;
  /** Further inputs, given how the run of the first one went. */
  after?(first: RunResult): Input[];
}

const MOST_ORIGINS = 3;
const MOST_BLIND_SLOTS = 4;
const MOST_OTHER_TOOLS = 2;

export function outcomeKey(comparison: Comparison, result = comparison.result): string {
  return `${lineKey(comparison)} ${result} ${comparison.pattern}`;
}

/** A goal for the other outcome of each comparison, in each slot that its subject may have come from. */
export function comparisonGoals(result: RunResult, comparisons: Comparison[], campaign: Campaign): Goal[] {
  const slots = once(() => slotsIn(result, campaign));
  const origins = new Map<string, Origin[]>();
  const inSlots = comparisons.flatMap((comparison) => {
    const { subject, from } = comparison;
    const known = origins.get(`${from} ${subject}`) ?? originsOf(comparison, slots()).slice(0, MOST_ORIGINS);
    origins.set(`${from} ${subject}`, known);
    if (known.length > 0)
      return known.map((origin, index) =>
        goalFor(result, comparison, origin, index === 0 ? 'sure' : 'blind', campaign),
      );
    // A subject that is seen and is like no slot is the hook's own. One that is empty may be a part that the input lacks.
    if (subject || from || comparison.result) return [];
    const isMadeUp = ({ file, name }: Slot): boolean =>
      subject === undefined && Boolean(file || /^\$| [01]$/.test(name));
    const likely = sortBy(
      slots().filter((slot) => slot.isLikely || isMadeUp(slot)),
      [({ isLikely }) => Number(!isLikely)],
    );
    return likely.slice(0, MOST_BLIND_SLOTS).map((slot) => goalFor(result, comparison, { slot }, 'blind', campaign));
  });
  return [...comparisons.flatMap((comparison) => fieldGoals(comparison, slots)), ...inSlots];
}

/** A pattern that is held against the payload's JSON text names the field that it wants, as in `"command":"rm`. */
function fieldGoals(comparison: Comparison, slots: () => Slot[]): Goal[] {
  if (comparison.result || !/"\w+\\?".{0,16}:/.test(comparison.pattern)) return [];
  const outcome = outcomeKey(comparison, true);
  const inputs = samplesOf(comparison.pattern).flatMap((sample) => {
    const [, key, text] = /"(\w+)"\s*:\s*"([^"]+)/.exec(sample) ?? [];
    const slot = slots().find(({ name, file }) => !file && name.split('.').at(-1) === key);
    return (text && slot?.with(slot.kind === 'path' ? absolutePath(text) : text)) || [];
  });
  return inputs.length > 0 ? [{ key: `${outcome} field`, rank: 'sure', outcome, inputs: () => inputs }] : [];
}

function goalFor(
  result: RunResult,
  comparison: Comparison,
  origin: Origin,
  rank: Goal['rank'],
  campaign: Campaign,
): Goal {
  const outcome = outcomeKey(comparison, !comparison.result);
  const { tries } = campaign.setup.profile;
  return {
    key: `${outcome} ${origin.slot.name} ${rank}`,
    rank,
    outcome,
    inputs: () =>
      solutions(comparison, origin, result.trace?.comparisons ?? [], campaign.corpus)
        .flatMap((text) => origin.slot.with(text) ?? [])
        .filter((input) => canReach(input, campaign))
        .slice(0, rank === 'sure' ? tries : Math.ceil(tries / 2)),
    after(first) {
      const hasLeftEarly = !first.trace?.comparisons.some((one) => lineKey(one) === lineKey(comparison));
      if (!hasLeftEarly) return [];
      const others = rank === 'sure' && !first.decision ? throughOtherTools(first.input, campaign) : [];
      return [...withNamedFile(first, origin.slot), ...others];
    },
  };
}

/** A file of our making may be a list of others, which the hook passes by unless they are there. */
function withNamedFile({ input, trace }: RunResult, { file = '' }: Slot): Input[] {
  const text = input.scene?.files?.[projectRelative(file)] ?? '';
  const names = trace?.reads.flatMap(({ kind, name }) => (kind === 'file' ? projectRelative(name) : [])) ?? [];
  const named = names.find((name) => /^\w/.test(name) && text.includes(name) && !input.scene?.files?.[name]);
  return named ? [inScene(input, { files: { [named]: sampleText(named, 1) } })] : [];
}

/** A hook may excuse one tool before it comes to a test. */
function throughOtherTools(input: Input, { event, tools }: Campaign): Input[] {
  const subject = subjectOf(input);
  const others = tools.filter((tool) => tool !== input.fields.tool_name);
  return others
    .flatMap((tool) => (subject && inputFor(event, tool, subject)) ?? [])
    .slice(0, MOST_OTHER_TOOLS)
    .map(({ fields }) => ({ ...input, fields }));
}

/** The input gets past the client's own check, and the hook's matcher and `if`. */
export function canReach(input: Input, { hook, event, tools }: Campaign): boolean {
  const { tool_name: tool } = input.fields;
  // The client resolves `..` in a file's path, which cannot be done above the placeholder of the project.
  const file = input.fields.tool_input?.file_path;
  if (isRejectedCall(input.fields) || (typeof file === 'string' && /\/\.\.(\/|$)/.test(absolutePath(file))))
    return false;
  return hook.wiring ? reaches(input, hook.wiring) : input.event === event && (!tool || tools.includes(tool));
}

export function supply(key: string, inputs: () => Input[], rank: Goal['rank'] = 'sure'): Goal {
  return { key, rank, inputs };
}

/** The next form is tried only if the hook could not read this one. */
export function untilReadable(key: string, parent: RunResult, inputs: () => Input[]): Goal {
  const errors = ({ trace }: RunResult): number =>
    (trace?.errors.length ?? 0) + (trace?.programs.filter(hasJqFailed).length ?? 0);
  return {
    ...supply(key, inputs),
    isMet: (result) => !hasChoked(result) && errors(result) <= Math.max(0, errors(parent) - 1),
  };
}

/** With `-e`, 1 only says that the result is false. */
function hasJqFailed({ argv, status = 0 }: ProgramCall): boolean {
  return argv[0] === 'jq' && status > 1;
}
