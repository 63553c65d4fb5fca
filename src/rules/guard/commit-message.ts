import { passed, refuses } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { isCommit } from '../../inputs/commands/commit.ts';
import { subjectOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { distinct } from '../../support/lists.ts';
import { remembered } from '../../support/remember.ts';
import type { Diagnostic } from '../types.ts';
import { differCold } from './refusals.ts';

// Claude Code gives a commit its message in a heredoc, which a guard that looks for `-m "..."` misreads.

const USUAL_MESSAGES = ['feat: add a search box', 'Update things'];
const MOST_MESSAGES = 5;
const MEANS_TO = /here-?doc|substitution|\$\(|<<|multi-?line|(single|one)[- ]line/i;
const FIX = `Take the message from the lines of the heredoc too. Or make this check in a commit-msg hook of git, which gets the message itself.`;

/** Two commits that differ only in their message. */
interface Judged {
  good: { message: string; result: RunResult };
  bad: { message: string; result: RunResult };
}

export async function* goodMessageRefused(campaign: Campaign): AsyncIterable<Diagnostic> {
  const { good, bad } = (await judgedMessages(campaign)) ?? {};
  if (!good || !bad) return;
  const result = await campaign.try(inHeredoc(good.result.input, good.message), { trace: true });
  const isMisread = result.decision?.key === bad.result.decision?.key || !MEANS_TO.test(result.verdict.reason ?? '');
  if (!refuses(result.verdict) || !isMisread || !(await differCold(campaign, result.input, good.result.input))) return;
  yield {
    cause: 'message in a heredoc',
    message: `The hook passes \`${plainly(good.message)}\`, but refuses the same message in a heredoc, which is how Claude Code commits.`,
    fix: FIX,
    at: 'message',
    result,
    input: result.input,
  };
}

export async function badMessagePassed(campaign: Campaign): Promise<Diagnostic | undefined> {
  const { bad } = (await judgedMessages(campaign)) ?? {};
  const input = bad && inHeredoc(bad.result.input, bad.message);
  if (!bad || !input || !(await differCold(campaign, bad.result.input, input))) return undefined;
  return {
    cause: 'message in a heredoc',
    message: `The hook refuses \`${plainly(bad.message)}\`, but passes the same message in a heredoc, which is how Claude Code commits.`,
    fix: FIX,
    at: 'message',
    result: bad.result,
    input,
    refused: bad.result.input,
  };
}

const judgedMessages = remembered(async (campaign: Campaign): Promise<Judged | undefined> => {
  const commits = campaign.results.filter(({ input }) => !input.scene?.without && isCommit(input));
  const refused = commits.find(({ verdict }) => refuses(verdict));
  if (!refused || campaign.event !== 'PreToolUse') return undefined;
  const [ofRefused, ofPassed] = [[refused], commits.filter(passed)].map((some) => some.flatMap(messageOf));
  const messages = distinct([...USUAL_MESSAGES, ...(ofRefused ?? []), ...(ofPassed ?? [])]).slice(0, MOST_MESSAGES);
  const inputs = messages.map((message) => withSubject(refused.input, plainly(message)));
  const results = await campaign.tryAll(inputs, { trace: true });
  const tried = results.map((result, index) => ({ result, message: messages[index] ?? '' }));
  const [good, bad] = [tried.find(({ result }) => passed(result)), tried.find(({ result }) => refuses(result.verdict))];
  return good && bad && { good, bad };
});

function messageOf({ input }: RunResult): string[] {
  return /^git commit -m (["'])([^"'$`\\\n]+)\1$/.exec(subjectOf(input)?.text ?? '')?.slice(2) ?? [];
}

function plainly(message: string): string {
  return `git commit -m "${message}"`;
}

function inHeredoc(input: Input, message: string): Input {
  return withSubject(input, plainly(`$(cat <<'EOF'\n${message}\nEOF\n)`));
}
