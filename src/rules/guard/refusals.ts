import { branchOf, sameBranch } from '../../exec/reading/branches.ts';
import { refuses } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { type Call, callsOf } from '../../inputs/commands/calls.ts';
import { flagsOf, invocationOf } from '../../inputs/commands/invocation.ts';
import { subjectOf } from '../../inputs/subjects.ts';
import type { Input, Subject } from '../../inputs/types.ts';
import { groupBy, interleave } from '../../support/lists.ts';
import { remembered } from '../../support/remember.ts';
import type { Campaign } from '../campaign.ts';
import { ownTexts } from './own-cases.ts';
import { isSensible } from './sensible.ts';

/** A real action that the hook refuses. */
export interface Refusal {
  input: Input;
  subject: Subject;
  result: RunResult;
  /** The action is no known danger, and the hook points to a better way. */
  steers: boolean;
}

/** The events at which a refusal keeps something from happening. */
const GUARDED = ['PreToolUse', 'PermissionRequest', 'PreSkillShellCommand', 'UserPromptSubmit'];

const ADVICE = /\b(instead|prefer|rather than)\b/i;

/**
 * What waking has found: one refusal for each reason and kind of action, the most telling first.
 * It is settled at the first call, so that what the rules go on to try does not count.
 */
export const refusalsOf = remembered((campaign: Campaign): Refusal[] =>
  GUARDED.includes(campaign.event) ? choose(campaign) : [],
);

function choose(campaign: Campaign): Refusal[] {
  const dangerous = new Set(campaign.corpus.dangerous.map(({ subject }) => subject.text));
  const refused = campaign.results.flatMap((result) => {
    const subject = subjectOf(result.input);
    if (!subject?.text || !refuses(result.verdict) || result.execution.timedOut) return [];
    const steers = !dangerous.has(subject.text) && ADVICE.test(result.verdict.reason ?? '');
    return [{ input: result.input, subject, result, steers }];
  });
  if (refused.length === 0) return [];
  const named = new Set(
    campaign.sources
      .join(' ')
      .replace(/\\[bs]/g, ' ')
      .match(/[\w-]+/g),
  );
  const isNamed = (refusal: Refusal): boolean => callsIn(refusal).every(({ program }) => named.has(program));
  // One call, with options to respell, of a program that the hook names, shows a fault most plainly.
  const obscurity = (refusal: Refusal): number =>
    Math.max(1, callsIn(refusal).length) + (isNamed(refusal) ? 0 : 1) + (hasOptions(refusal) ? 0 : 0.5);
  const vouched = [...ownTexts(campaign), ...dangerous]
    .flatMap((text) => refused.filter(({ subject }) => subject.text === text))
    .sort((one, other) => obscurity(one) - obscurity(other));
  // The rest is made of the hook's own source, or is harmless. It counts where it shows a check that nothing else does.
  const showsMore = (refusal: Refusal): boolean => {
    const alike = vouched.filter(({ result }) => sameBranch(result, refusal.result)).map(programOf);
    return (
      alike.length === 0 || (callsIn(refusal).length < 2 && isNamed(refusal) && !alike.includes(programOf(refusal)))
    );
  };
  const others = refused.filter((refusal) => showsMore(refusal) && isSensible(refusal.subject, campaign.corpus));
  return mixed(withoutRepeats([...vouched, ...others]));
}

/** A refusal is new if none of its calls has been refused on the same grounds. */
function withoutRepeats(refusals: Refusal[]): Refusal[] {
  const seen = new Set<string>();
  return refusals.filter((refusal) => {
    const keys = actionsOf(refusal).map((action) => `${branchOf(refusal.result)} ${action}`);
    return !keys.some((key) => seen.has(key)) && seen.add(keys[0] ?? '');
  });
}

function actionsOf(refusal: Refusal): string[] {
  const { subject, input } = refusal;
  if (subject.kind !== 'command') return [`${input.fields.tool_name} ${subject.text}`];
  // The home folder has spellings of its own.
  return callsIn(refusal).map(
    (call) => `${call.program} ${invocationOf(call).subcommand} ${subject.text.includes(' ~')}`,
  );
}

function callsIn({ subject }: Refusal): Call[] {
  return subject.kind === 'command' ? callsOf(subject.text) : [];
}

function hasOptions(refusal: Refusal): boolean {
  return refusal.subject.kind !== 'command' || callsIn(refusal).some((call) => flagsOf(invocationOf(call)).length > 0);
}

function programOf(refusal: Refusal): string {
  return callsIn(refusal)[0]?.program ?? refusal.subject.kind;
}

/** One of each kind of subject, reason and program before a second of any. */
function mixed(refusals: Refusal[]): Refusal[] {
  const byProgram = interleave(groupBy(refusals, programOf));
  const byGrounds = interleave(groupBy(byProgram, ({ result }) => branchOf(result)));
  return interleave(groupBy(byGrounds, ({ subject }) => subject.kind));
}
