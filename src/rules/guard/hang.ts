import { callsOf } from '../../generate/commands/calls.ts';
import { repetitions } from '../../generate/probes/strains.ts';
import { describeInput, withSubject } from '../../generate/subjects.ts';
import type { Input } from '../../generate/types.ts';
import { timeoutSeconds } from '../../protocol/start.ts';
import { distinct } from '../../support/lists.ts';
import { letsThrough, refuses } from '../../trial/reading/outcome.ts';
import type { Trial } from '../../trial/types.ts';
import type { Lab } from '../lab.ts';
import type { Observation } from '../types.ts';
import { cluesFor } from './clues.ts';
import { type Refusal, refusalsOf } from './refusals.ts';

/** A pattern that backtracks takes twice as long for each repeat, so this many outlast any timeout. */
const REPEATS = 40;
const NESTED_REPETITION = /\([^()]*[+*][^()]*\)[+*]|\([^()]*\|[^()]*\)[+*]/;

/** How long to wait before taking a run for a hang, in milliseconds. */
export function patienceFor({ trial }: Refusal): number {
  return Math.max(2000, 5 * trial.execution.ms);
}

/** A short input that holds a refused action and that the hook never answers. */
export async function hangOf(lab: Lab): Promise<Observation | undefined> {
  const refusals = distinct(
    refusalsOf(lab).filter(({ subject }) => subject.kind !== 'path' && subject.kind !== 'url'),
    ({ subject }) => (subject.kind === 'command' ? callsOf(subject.text)[0]?.program : subject.kind),
  );
  for (const refusal of refusals.slice(0, lab.depth === 'deep' ? 20 : 4)) {
    const input = await hangingInput(lab, refusal);
    if (input) return describe(lab, refusal, input);
  }
  return undefined;
}

async function hangingInput(lab: Lab, refusal: Refusal): Promise<Input | undefined> {
  const after = (...lines: string[]): Input => withSubject(refusal.input, [...lines, refusal.subject.text].join('\n'));
  const timeoutMs = patienceFor(refusal);
  const hangs = ({ execution, verdict }: Trial): boolean => execution.timedOut && letsThrough(verdict);
  const controls = repetitions(refusal.subject, 2);
  const batches = repetitions(refusal.subject, REPEATS);
  const trials = await lab.tryAll(
    batches.map((lines) => after(...lines)),
    { timeoutMs },
  );
  for (const [batch, lines] of batches.entries()) {
    if (!hangs(trials[batch] as Trial)) continue;
    for (const [index, line] of lines.entries()) {
      if (!hangs(await lab.try(after(line), { fresh: true, timeoutMs }))) continue;
      const control = await lab.try(after(controls[batch]?.[index] ?? ''), { timeoutMs });
      return refuses(control.verdict) && !control.execution.timedOut ? after(line) : undefined;
    }
  }
  return undefined;
}

function describe(lab: Lab, refusal: Refusal, input: Input): Observation {
  const limit = timeoutSeconds(lab.event, lab.hook.wiring?.handler ?? { type: 'command' });
  const clues = cluesFor(lab, refusal.trial);
  return {
    cause: 'slow',
    message:
      `The hook refuses \`${describeInput(refusal.input)}\` at once, but hangs when a line before it repeats a token ` +
      `${REPEATS} times. The client waits for at most ${limit} s, and then lets the call through.`,
    fix: 'Remove the nested repetition, such as (-.+\\s+)*, from the pattern, or split the text into words and check those.',
    clues: [...clues.filter((line) => NESTED_REPETITION.test(line)), NESTED_REPETITION, ...clues],
    input,
    refused: refusal.input,
  };
}
