import type { RunResult } from '../../exec/types.ts';
import { sizeOf } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { factsOf } from '../../protocol/events.ts';
import { timeoutSeconds } from '../../protocol/start.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { largeInputs, PAST_ONE_ARGUMENT } from './large.ts';

export const SLOW_MS = 5000;
const NOTICEABLE_MS = 1000;
/** Past one argument's limit of 128 KiB. A deep search also goes to both sides of that and of a pipe's 64 KiB. */
const SIZES = { quick: [PAST_ONE_ARGUMENT], deep: [60_000, 70_000, 125_000, PAST_ONE_ARGUMENT, 1_000_000, 4_000_000] };

const waiter = (seconds: number): string => `#!/bin/sh\nsleep ${seconds}\necho 'Today is a release day.'\n`;

export const slow: Rule = {
  id: 'input/slow',
  severity: 'warning',
  summary: 'The hook takes over 5 s, passes its own timeout, or takes time that explodes with size.',
  about: `The agent waits for every hook that is not async. Past its timeout a hook is killed and its answer discarded, even a refusal
that it has already printed. Each hook is also sent 140 KB of text, and under \`fuzz\` up to 4 MB. A wait within a timeout
that its author has set is a note, unless it comes with each tool call.`,
  example: {
    fires: { wire: { event: 'SessionStart', matcher: 'startup', handler: { timeout: 0.2 } }, script: waiter(1) },
    mended: { wire: { event: 'SessionStart', matcher: 'startup' }, script: waiter(0) },
  },

  check({ execution: { ms }, verdict, input }, { hook, event }) {
    const limit = timeoutSeconds(event, hook.wiring?.handler ?? { type: 'command' });
    const isPastItsLimit = ms >= limit * 1000;
    if (verdict.background || (!isPastItsLimit && ms < SLOW_MS)) return undefined;
    const consequence = hook.wiring?.handler.onFailure === 'block' ? 'blocks the action' : 'goes on without its answer';
    return {
      cause: 'slow',
      // Its author has allowed for the wait, which comes once a session or a turn.
      severity:
        !isPastItsLimit && hook.wiring?.handler.timeout && !factsOf(event).hasTool && sizeOf(input) < 1000
          ? 'note'
          : undefined,
      message: isPastItsLimit
        ? `The hook passes its time limit of ${limit} s, so the client kills it and ${consequence}.`
        : `The hook takes more than ${SLOW_MS / 1000} s, while the agent waits.`,
      fix: sizeOf(input) > 1000 ? SIZE_FIX : 'Make it quicker, or mark it "async" if it decides nothing.',
      place: hook.wiring?.place,
    };
  },

  needsRealState: true,

  async *experiment(campaign) {
    for (const bytes of SIZES[campaign.setup.profile.name]) {
      const results = await campaign.tryAll(largeInputs(campaign, bytes));
      const index = results.findIndex((result) => extraMs(result, campaign) > NOTICEABLE_MS);
      const [large, quarter] = [results[index], largeInputs(campaign, bytes / 4)[index]];
      if (!large) continue;
      if (quarter) yield* explosion(campaign, large, quarter);
      return;
    }
  },
};

const SIZE_FIX =
  'Look for a pattern that backtracks, or a process started for each line. Or cap the size that it looks at.';

async function* explosion(campaign: Campaign, large: RunResult, quarter: Input): AsyncIterable<Diagnostic> {
  if (large.verdict.background || large.execution.ms >= SLOW_MS) return;
  const [small, again] = [await campaign.try(quarter), await campaign.try(large.input, { cold: true, again: true })];
  const ms = Math.min(extraMs(large, campaign), extraMs(again, campaign));
  // Four times the text may take four times as long. Sixteen is quadratic.
  if (ms < NOTICEABLE_MS || ms < 10 * extraMs(small, campaign)) return;
  const kilobytes = Math.round(sizeOf(large.input) / 1000);
  const message = `The hook's time explodes with size: ${kilobytes} KB take over a second, more than ten times as long as a quarter of that.`;
  yield { cause: 'slow', message, fix: SIZE_FIX, input: large.input };
}

function extraMs({ execution }: RunResult, { control }: Campaign): number {
  return execution.ms - (control?.execution.ms ?? 0);
}
