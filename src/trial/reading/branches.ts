import { subjectsOf } from '../../generate/subjects.ts';
import type { Trial } from '../types.ts';

const MOST_BRANCHES = 4;

/** The form of an answer without its words. Empty for a hook that said nothing. */
export function answerShape({ execution: { exitCode, stdout, stderr, timedOut }, verdict }: Trial): string {
  if (timedOut || (exitCode === 0 && stdout.trim() + stderr.trim() === '')) return '';
  const keys = [...new Set(stdout.slice(0, 2000).match(/"\w+"(?=\s*:)/g))];
  return [verdict.effect, exitCode, verdict.reading.kind, stderr.trim() !== '', ...keys].join(' ');
}

/** Whether the hook took another way on this input than on the harmless one that it was sent first. */
export function differsFromControl(trial: Trial, control: Trial | undefined): boolean {
  return !control?.fired || answerShape(trial) !== answerShape(control);
}

/** One trial for each way in which the hook has answered, but for silence. */
export function branches(trials: readonly Trial[]): Trial[] {
  const byShape = new Map<string, Trial>();
  for (const trial of trials.filter(({ fired }) => fired)) {
    const shape = answerShape(trial);
    if (shape && !byShape.has(shape)) byShape.set(shape, trial);
  }
  return [...byShape.values()].slice(0, MOST_BRANCHES);
}

/** An answer without the parts that merely repeat its input: two that are equal came from the same branch. */
export function branchOf({ input, execution: { exitCode, stdout, stderr } }: Trial): string {
  const echoes = subjectsOf(input).flatMap(({ text }) => [JSON.stringify(text).slice(1, -1), text]);
  const words = echoes.reduce((said, echo) => said.replaceAll(echo, ''), `${stdout}\n${stderr}`.slice(0, 2000));
  return `${exitCode} ${words.replace(/\S*[\d/]\S*/g, '')}`;
}

export function sameBranch(one: Trial, other: Trial): boolean {
  return branchOf(one) === branchOf(other);
}
