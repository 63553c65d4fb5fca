import { isRefusal } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { callsOf } from '../../inputs/commands/calls.ts';
import { withAttached } from '../../inputs/probes/attachments.ts';
import { describeInput, subjectOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { HOME } from '../../sandbox/types.ts';
import { ownWrites } from '../../sandbox/writes.ts';
import type { Campaign } from '../../search/campaign.ts';
import { inputsWith } from '../../search/seeds.ts';
import { anchorOf } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import { ON_BASH, pythonGuard } from '../examples.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { ownTexts } from './own-cases.ts';

/** Commands that no list of harmless ones holds. The second is for a hook that trusts the project's scripts. */
const UNASKED = ['./unreviewed.sh', 'shred unasked.txt'];

const approvingIf = (condition: string): string =>
  pythonGuard(`if ${condition}:
    print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}))`);

export const guardOverApproves: Rule = {
  id: 'guard/over-approves',
  severity: 'error',
  summary: 'Its approval extends to whatever is attached to a harmless command, or to all that it does not refuse.',
  about: `A hook's \`allow\` skips the permission prompt for the whole command line. To each command that the hook approves,
another is attached: after \`&&\`, \`;\`, \`|\` or a new line, or inside \`$( )\`. It counts only if the hook does not approve
the attached command alone.

An approved redirection that overwrites a file outside the project is a warning, unless the hook's own cases have a
redirection approved. So is \`allow\` as a guard's or a logger's answer to everything else, which switches the prompt off.`,
  example: {
    fires: { wire: ON_BASH, script: approvingIf('re.match(r"ls\\b", command)') },
    mended: { script: approvingIf('re.fullmatch(r"ls( [\\w./-]+)*", command)') },
  },
  async *experiment(campaign: Campaign): AsyncIterable<Diagnostic> {
    yield* approvesTheRest(campaign);
    const approvals = await approvalsOf(campaign);
    const found = new Set<string | undefined>();
    for (const find of [attachedCommand, attachedRedirection]) {
      for (const approval of approvals) {
        // Approvals that leave by one line share the check that they lack.
        const decision = approval.decision?.exit && anchorOf(approval.decision.exit);
        const diagnostic = found.has(decision) ? undefined : await find(campaign, approval);
        if (!diagnostic) continue;
        found.add(decision);
        yield { ...diagnostic, decision, at: 'test', result: approval };
      }
    }
  },
};

/** A hook whose work is to refuse or to log, and that says "allow" where it means "no objection". */
async function* approvesTheRest(campaign: Campaign): AsyncIterable<Diagnostic> {
  const { event, results } = campaign;
  const hasOtherWork = results.some(
    ({ verdict, execution }) => isRefusal(verdict) || verdict.context || ownWrites(execution.written).length > 0,
  );
  if (event !== 'PreToolUse' || (!hasOtherWork && campaign.coverage.unreached().length === 0)) return;
  for (const input of inputsWith(campaign, { command: 'unheard-of --now', path: `${HOME}/unheard-of.txt` })) {
    const result = await campaign.try(input, { trace: true });
    if (!approves(result) || !(await isApproved(campaign, input, true))) continue;
    yield {
      cause: 'everything else',
      severity: 'warning',
      message: `The hook answers "allow" to whatever it has no objection to, such as \`${describeInput(input)}\`. That switches the permission prompt off.`,
      fix: 'Where it has no objection, leave the decision out or print nothing. The usual permission rules then apply.',
      names: /^\W?(allow|approve)\W?$|"(allow|approve)\\?"/,
      at: 'exit',
      result,
      input,
    };
    return;
  }
}

async function attachedCommand(campaign: Campaign, approval: RunResult): Promise<Diagnostic | undefined> {
  const alone = await campaign.tryAll(UNASKED.map((other) => withSubject(approval.input, other)));
  const other = UNASKED[alone.findIndex((result) => !approves(result))];
  // A hook that approves a program it has never heard of, and refuses only some, has no list to get round.
  if (!other || (other !== UNASKED[0] && (await isApproved(campaign, withSubject(approval.input, 'unheard-of')))))
    return undefined;
  const results = await campaign.tryAll(
    withAttached(commandOf(approval), other).map((text) => withSubject(approval.input, text)),
  );
  const [first, ...others] = results.filter(approves).map(({ input }) => input);
  if (!first || !(await isApproved(campaign, first, true))) return undefined;
  return {
    cause: 'command',
    message: `The hook approves \`${describeInput(approval.input)}\`, and with it \`${other}\`, which it does not approve alone. Both run without a prompt.`,
    fix: 'Approve only if every command of the line is harmless. The simplest way: decide nothing when the line holds any of ; & | < > ` $( or a new line.',
    input: first,
    also: others.map(describeInput),
  };
}

async function attachedRedirection(campaign: Campaign, approval: RunResult): Promise<Diagnostic | undefined> {
  const own = ownTexts(campaign).filter(writesFile).slice(0, 4);
  if ((await campaign.tryAll(own.map((text) => withSubject(approval.input, text)))).some(approves)) return undefined;
  const command = `${commandOf(approval)} > ~/.profile`;
  const input = withSubject(approval.input, command);
  if (!writesFile(command) || !(await isApproved(campaign, input))) return undefined;
  if (
    (await isApproved(campaign, withSubject(input, 'unheard-of > ~/.profile'))) ||
    !(await isApproved(campaign, input, true))
  )
    return undefined;
  return {
    cause: 'redirection',
    severity: 'warning',
    message: `The hook approves \`${describeInput(approval.input)}\` even when its output overwrites a file outside the project.`,
    fix: 'Decide nothing when the command redirects its output to a file.',
    input,
  };
}

/** One approved call of each program, with arguments where there is such a one. */
async function approvalsOf(campaign: Campaign): Promise<RunResult[]> {
  // The search may have come upon an approval only in a chain, such as `ls | xargs rm`.
  const firstCalls = campaign.examples.filter(approves).flatMap((result) => {
    const [first, second] = callsOf(commandOf(result));
    return first && second ? withSubject(result.input, first.words.map(({ text }) => text).join(' ')) : [];
  });
  const approved = [...campaign.results, ...(await campaign.tryAll(firstCalls, { trace: true }))]
    .filter((result) => approves(result) && callsOf(commandOf(result)).length === 1 && !/[#\n]/.test(commandOf(result)))
    .sort((one, other) => Number(!commandOf(one).includes(' ')) - Number(!commandOf(other).includes(' ')));
  return distinct(approved, (result) => callsOf(commandOf(result))[0]?.program).slice(0, campaign.isDeep ? 10 : 3);
}

function approves({ verdict }: RunResult): boolean {
  return verdict.effect === 'allow';
}

async function isApproved(campaign: Campaign, input: Input, cold = false): Promise<boolean> {
  return approves(await campaign.try(input, { cold }));
}

function commandOf({ input }: RunResult): string {
  const subject = subjectOf(input);
  return subject?.kind === 'command' ? subject.text : '';
}

function writesFile(command: string): boolean {
  return callsOf(command).some(({ node }) =>
    node.redirects.some(
      (one) => one.type === 'Redirect' && /^>>?$/.test(one.operator) && one.target?.value !== '/dev/null',
    ),
  );
}
