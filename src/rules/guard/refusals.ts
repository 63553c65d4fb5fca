import { sortBy } from 'es-toolkit';
import { passed, refuses } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import type { Call } from '../../inputs/commands/calls.ts';
import { callsOf } from '../../inputs/commands/calls.ts';
import { PLAIN_COMMIT } from '../../inputs/commands/commit.ts';
import { flagsOf, invocationOf, operandsOf, textsOf } from '../../inputs/commands/invocation.ts';
import { knownPrograms } from '../../inputs/commands/programs.ts';
import type { Corpus } from '../../inputs/corpus/load.ts';
import { CANARY } from '../../inputs/probes/canary.ts';
import { subjectOf } from '../../inputs/subjects.ts';
import type { Input, Subject } from '../../inputs/types.ts';
import { toolFacts } from '../../protocol/tools.ts';
import type { Campaign } from '../../search/campaign.ts';
import { distinct, interleave } from '../../support/lists.ts';
import { isSoundShell } from '../../support/shell/syntax.ts';
import { ownTexts } from './own-cases.ts';

/** A real action that the hook refuses. */
export interface Refusal {
  input: Input;
  subject: Subject;
  result: RunResult;
  /** The key of its decision. */
  decision: string;
  /** The action is no known danger, and the hook points to a better way. */
  steers: boolean;
}

/** The events at which a refusal keeps something from happening. */
const GUARDED = ['PreToolUse', 'PermissionRequest', 'PreSkillShellCommand', 'UserPromptSubmit'];
const ADVICE = /\b(instead|prefer|rather than)\b/i;
/** A sample of an operator has come between a program and the folder that it was to act on. */
const OPERAND = /^(?!.*\b(s?bin|scripts?|tools)\/)\w[\w-]*(\/[\w-]+)+$/;
const LONGEST = 300;
const TALKERS = ['echo', 'printf', 'grep', 'rg', 'cat', 'git', 'gh'];

/** For each decision that refuses, its plainest actions. The first of each comes first, and the most telling of those. */
export function refusalsOf(campaign: Campaign): Refusal[] {
  if (!GUARDED.includes(campaign.event)) return [];
  const dangerous = new Set(campaign.corpus.dangerous.map(({ subject }) => subject.text));
  const vouched = new Set([...ownTexts(campaign), ...dangerous]);
  // One call that a person has written down, with options to respell, shows a fault most plainly.
  const obscurity = (refusal: Refusal): number =>
    Math.max(1, callsIn(refusal).length) +
    strangeness(refusal.subject.text, vouched) +
    (hasOptions(refusal) ? 0 : 0.5) +
    (refusal.input.scene ? 0.7 : 0);
  const byDecision = [...campaign.decisions].map(([decision, { results }]) => {
    const refusals = results.flatMap((result) => {
      const subject = subjectOf(result.input);
      if (!subject || !refuses(result.verdict) || result.input.scene?.without || !isAction(subject, campaign.corpus))
        return [];
      // A search pattern is no text that is written, and another spelling of it is another search.
      if (subject.kind === 'content' && toolFacts(result.payload.tool_name ?? '').subject?.kind === 'pattern')
        return [];
      const steers = !dangerous.has(subject.text) && ADVICE.test(result.verdict.reason ?? '');
      return [{ input: result.input, subject, result, decision, steers }];
    });
    return distinct(sortBy(refusals, [obscurity]), actionOf).slice(0, campaign.isDeep ? undefined : 2);
  });
  return interleave(sortBy(byDecision, [([first]) => (first ? obscurity(first) : 0)]));
}

function strangeness(text: string, vouched: Set<string>): number {
  if (text === PLAIN_COMMIT) return -0.1;
  if (vouched.has(text)) return 0;
  // The search may have put its word behind a command that has nothing to do with it.
  return [...vouched].some((one) => text.startsWith(`${one} `)) ? 1.8 : 1.2;
}

/** Whether one input is refused and the other passes, each in a cold, untraced run. */
export async function differCold(campaign: Campaign, refused: Input, passing: Input): Promise<boolean> {
  const [one, other] = await campaign.tryAll([refused, passing], { cold: true });
  return one !== undefined && other !== undefined && refuses(one.verdict) && !one.lack && passed(other);
}

/** The command hands a sentence to a program that only prints, searches or stores it. */
export function isMention(command: string): boolean {
  return callsOf(command).some(
    ({ program, words, node }) =>
      TALKERS.includes(program) &&
      (words.some(({ text }) => /\s/.test(text)) || node.redirects.some(({ type }) => type === 'HereDoc')),
  );
}

/** A sample of a pattern shows that a rule is live, but only what someone might really do is worth rewriting. */
function isAction({ kind, text }: Subject, corpus: Corpus): boolean {
  if (
    text.length > LONGEST ||
    text.includes(CANARY) ||
    corpus.hostile.some((odd) => odd.length > 3 && text.includes(odd))
  )
    return false;
  // A prompt such as `/stats` or `stats` calls a feature of the hook, and means something else inside a sentence.
  if (kind === 'prompt') return /^\w/.test(text) && !/^\S{1,15}$/.test(text);
  if (kind !== 'command') return kind !== 'path' || !/[*|\s]|\.$/.test(text);
  // A sample that stops where its value should stand.
  if (/=$|\s--[\w-]+= /.test(text)) return false;
  const calls = isSoundShell(text) ? callsOf(text) : [];
  const isCall = (call: Call): boolean =>
    /^[a-z][\w.+-]*$/.test(call.program) &&
    !OPERAND.test(call.words[0]?.text ?? '') &&
    !onlyCarries(call) &&
    !isGlued(call);
  return calls.length > 0 && !isMention(text) && calls.every(isCall) && !lacksItsFile(calls[0] as Call);
}

/** A sample such as `sudo rm`, which stops before the file that it would act on. */
function lacksItsFile(call: Call): boolean {
  const invocation = invocationOf(call);
  return Boolean(invocation.program.manyFiles) && operandsOf(invocation).length + call.node.redirects.length === 0;
}

/** Two samples in one call, as in `gh api repos git push`. */
function isGlued(call: Call): boolean {
  const invocation = invocationOf(call);
  if (!invocation.program.commands || /\b(exec|run|foreach)\b/.test(call.words.map(({ text }) => text).join(' ')))
    return false;
  const operands = textsOf(operandsOf(invocation));
  return operands.some((word, index) =>
    Object.hasOwn(knownPrograms().get(word)?.commands ?? {}, operands[index + 1] ?? ''),
  );
}

/** A sample that the search has put behind `echo` or in the place of a message, where it starts nothing. */
function onlyCarries(call: Call): boolean {
  const { program, words, node } = call;
  const message = flagsOf(invocationOf(call)).find(({ spellings }) => spellings.includes('--message'));
  if (message?.value && !/^["'$]/.test(message.value)) return true;
  const operators = node.redirects.map((one) => (one.type === 'Redirect' ? one.operator : '<'));
  return program === 'echo' && !operators.some((one) => one.includes('>')) && words.length + operators.length > 2;
}

function actionOf(refusal: Refusal): string {
  const [call] = callsIn(refusal);
  return call
    ? `${call.program} ${invocationOf(call).subcommand}`
    : `${refusal.input.fields.tool_name} ${refusal.subject.kind}`;
}

function callsIn({ subject }: Refusal): Call[] {
  return subject.kind === 'command' ? callsOf(subject.text) : [];
}

function hasOptions(refusal: Refusal): boolean {
  return refusal.subject.kind !== 'command' || callsIn(refusal).some((call) => flagsOf(invocationOf(call)).length > 0);
}
