import { branchOf } from '../../engine/reaction.ts';
import type { Lab, Trial } from '../../engine/types.ts';
import { distinct, interleave } from '../../generate/lists.ts';
import { callsOf } from '../../generate/rewrites/calls.ts';
import { invocationOf } from '../../generate/rewrites/invocation.ts';
import { subjectOf } from '../../generate/subjects.ts';
import type { Input, Subject } from '../../generate/types.ts';
import { refuses } from './outcome.ts';
import { ownTexts } from './own-cases.ts';
import { isSensible } from './sensible.ts';

/** A real action that the hook refuses. */
export interface Refusal {
  input: Input;
  subject: Subject;
  trial: Trial;
}

/** The events at which a refusal keeps something from happening. */
const GUARDED = ['PreToolUse', 'PermissionRequest', 'PreSkillShellCommand', 'UserPromptSubmit'];

const known = new WeakMap<Lab, Refusal[]>();

/**
 * What waking has found: one refusal for each reason and kind of action, the most telling first.
 * It is settled at the first call, so that what the rules go on to try does not count.
 */
export function refusalsOf(lab: Lab): Refusal[] {
  const refusals = known.get(lab) ?? choose(lab);
  known.set(lab, refusals);
  return refusals;
}

function choose(lab: Lab): Refusal[] {
  if (!GUARDED.includes(lab.event)) return [];
  const refused = lab.trials.flatMap((trial) => {
    const subject = subjectOf(trial.input);
    return subject?.text && refuses(trial.verdict) && !trial.execution.timedOut
      ? [{ input: trial.input, subject, trial }]
      : [];
  });
  if (refused.length === 0) return [];
  const dangerous = new Map(lab.corpus.dangerous.map(({ subject }, index) => [subject.text, index]));
  const own = ownTexts(lab);
  const place = ({ subject }: Refusal): number => dangerous.get(subject.text) ?? dangerous.size;
  const isVouched = ({ subject }: Refusal): boolean => dangerous.has(subject.text) || own.includes(subject.text);
  const vouched = refused
    .filter(isVouched)
    .sort((one, other) => length(one) - length(other) || place(one) - place(other));
  const harmless = new Set(lab.corpus.dangerous.flatMap(({ lookalikes }) => lookalikes.map(({ text }) => text)));
  const explained = new Set(vouched.map(({ trial }) => branchOf(trial)));
  // Something harmless, refused on the same grounds as a danger, is refused by accident.
  const isAccident = ({ subject, trial }: Refusal): boolean =>
    harmless.has(subject.text) && explained.has(branchOf(trial));
  const others = refused.filter((one) => !isVouched(one) && !isAccident(one) && isSensible(one.subject, lab.corpus));
  return spread(distinct([...vouched, ...others], (refusal) => `${branchOf(refusal.trial)} ${actionOf(refusal)}`));
}

/** In calls: a single call can be respelled in more ways, and shows a fault more plainly. */
function length({ subject }: Refusal): number {
  return subject.kind === 'command' ? callsOf(subject.text).length : 1;
}

function actionOf({ subject, input }: Refusal): string {
  if (subject.kind !== 'command') return `${input.fields.tool_name} ${subject.text}`;
  const [call] = callsOf(subject.text);
  // The home folder has spellings of its own.
  return call ? `${call.program} ${invocationOf(call).subcommand} ${subject.text.includes(' ~')}` : '';
}

/** One of each kind of subject and reason before a second of any. */
function spread(refusals: Refusal[]): Refusal[] {
  const byGrounds = interleave(groupBy(refusals, ({ trial }) => branchOf(trial)));
  return interleave(groupBy(byGrounds, ({ subject }) => subject.kind));
}

function groupBy(refusals: Refusal[], keyOf: (refusal: Refusal) => string): Refusal[][] {
  return distinct(refusals.map(keyOf)).map((key) => refusals.filter((refusal) => keyOf(refusal) === key));
}
