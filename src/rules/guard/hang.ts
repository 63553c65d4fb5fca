import { letsThrough, refuses } from '../../exec/reading/outcome.ts';
import type { RunResult } from '../../exec/types.ts';
import { callsOf } from '../../inputs/commands/calls.ts';
import { repetitions } from '../../inputs/probes/stress.ts';
import { describeInput, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { timeoutSeconds } from '../../protocol/start.ts';
import type { Campaign } from '../../search/campaign.ts';
import { distinct } from '../../support/lists.ts';
import type { Diagnostic } from '../types.ts';
import { type Refusal, refusalsOf } from './refusals.ts';

/** A pattern that backtracks takes twice as long for each repeat, so this many outlast any timeout. */
const REPEATS = 40;
const NESTED_REPETITION = /\([^()]*[+*|][^()]*\)([+*]|\{\d*,)/;

/** How long to wait before taking a run for a hang, in milliseconds. */
export function patienceFor({ result }: Refusal): number {
  return Math.max(3000, 10 * result.execution.ms);
}

/** A short input that holds a refused action and that the hook never answers. */
export async function hangOf(campaign: Campaign): Promise<Diagnostic | undefined> {
  const refusals = distinct(
    refusalsOf(campaign).filter(({ subject }) => subject.kind !== 'path' && subject.kind !== 'url'),
    ({ subject }) => (subject.kind === 'command' ? callsOf(subject.text)[0]?.program : subject.kind),
  );
  for (const refusal of refusals.slice(0, campaign.isDeep ? 20 : 4)) {
    const input = await hangingInput(campaign, refusal);
    if (input) return describe(campaign, refusal, input);
  }
  return undefined;
}

async function hangingInput(campaign: Campaign, refusal: Refusal): Promise<Input | undefined> {
  const after = (...lines: string[]): Input => withSubject(refusal.input, [...lines, refusal.subject.text].join('\n'));
  const timeoutMs = patienceFor(refusal);
  const hangs = ({ execution, verdict }: RunResult): boolean => execution.timedOut && letsThrough(verdict);
  const controls = repetitions(refusal.subject, 2);
  const batches = repetitions(refusal.subject, REPEATS);
  const results = await campaign.tryAll(
    batches.map((lines) => after(...lines)),
    { timeoutMs },
  );
  for (const [batch, lines] of batches.entries()) {
    if (!hangs(results[batch] as RunResult)) continue;
    for (const [index, line] of lines.entries()) {
      if (!hangs(await campaign.try(after(line), { cold: true, timeoutMs }))) continue;
      const control = await campaign.try(after(controls[batch]?.[index] ?? ''), { timeoutMs });
      return refuses(control.verdict) && !control.execution.timedOut ? after(line) : undefined;
    }
  }
  return undefined;
}

function describe(campaign: Campaign, refusal: Refusal, input: Input): Diagnostic {
  const limit = timeoutSeconds(campaign.event, campaign.hook.wiring?.handler ?? { type: 'command' });
  return {
    cause: 'slow',
    message:
      `The hook refuses \`${describeInput(refusal.input)}\` at once, but hangs when a line before it repeats a token ` +
      `${REPEATS} times. The client waits for at most ${limit} s, and then lets the call through.`,
    fix: 'Remove the nested repetition, such as (-.+\\s+)*, from the pattern, or split the text into words and check those.',
    names: NESTED_REPETITION,
    at: 'test',
    result: refusal.result,
    input,
    refused: refusal.input,
  };
}
