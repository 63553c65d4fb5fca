import { subjectsOf } from '../../inputs/subjects.ts';
import type { Execution } from '../../sandbox/types.ts';
import { ownWrites } from '../../sandbox/writes.ts';
import { distinct } from '../../support/lists.ts';
import type { RunResult } from '../types.ts';

/** An answer without what repeats its input or differs by chance. Two that are equal came the same way through the hook. */
export function answerKey({ input, execution }: RunResult): string {
  const { exitCode, timedOut, written, calls } = execution;
  const echoes = subjectsOf(input).flatMap(({ text }) =>
    text.length > 2 ? [JSON.stringify(text).slice(1, -1), text] : [],
  );
  const effects = [ownWrites(written).length > 0, ...distinct(calls.map(({ program }) => program))];
  return `${timedOut ? 'none' : exitCode} ${effects} ${steadyWords(execution, echoes)}`;
}

export function sameAnswer(one: RunResult, other: RunResult | undefined): boolean {
  return other?.fired === true && answerKey(one) === answerKey(other);
}

/** What was printed, less any word with a digit or a slash in it: times, process ids and paths. */
export function steadyWords({ stdout, stderr }: Pick<Execution, 'stdout' | 'stderr'>, echoes: string[] = []): string {
  const printed = `${stdout.slice(0, 20_000)}\n${stderr.slice(0, 20_000)}`;
  const words = echoes.reduce((said, echo) => said.replaceAll(echo, ''), printed).split(/[\s",]+/);
  return words
    .filter((word) => !/[\d/]/.test(word))
    .join(' ')
    .slice(0, 2000);
}
