import { subjectsOf } from '../../inputs/subjects.ts';
import type { RunResult } from '../types.ts';

const MOST_BRANCHES = 4;

/** The form of an answer without its words. Empty for a hook that said nothing. */
export function answerShape({ execution: { exitCode, stdout, stderr, timedOut }, verdict }: RunResult): string {
  if (timedOut || (exitCode === 0 && stdout.trim() + stderr.trim() === '')) return '';
  const keys = [...new Set(stdout.slice(0, 2000).match(/"\w+"(?=\s*:)/g))];
  return [verdict.effect, exitCode, verdict.reading.kind, stderr.trim() !== '', ...keys].join(' ');
}

/** Whether the hook took another way on this input than on the harmless one that it was sent first. */
export function differsFromControl(result: RunResult, control: RunResult | undefined): boolean {
  return !control?.fired || answerShape(result) !== answerShape(control);
}

/** One result for each way in which the hook has answered, but for silence. */
export function branches(results: readonly RunResult[]): RunResult[] {
  const byShape = new Map<string, RunResult>();
  for (const result of results.filter(({ fired }) => fired)) {
    const shape = answerShape(result);
    if (shape && !byShape.has(shape)) byShape.set(shape, result);
  }
  return [...byShape.values()].slice(0, MOST_BRANCHES);
}

/** An answer without the parts that merely repeat its input: two that are equal came from the same branch. */
export function branchOf({ input, execution: { exitCode, stdout, stderr } }: RunResult): string {
  const echoes = subjectsOf(input).flatMap(({ text }) => [JSON.stringify(text).slice(1, -1), text]);
  const words = echoes.reduce((said, echo) => said.replaceAll(echo, ''), `${stdout}\n${stderr}`.slice(0, 2000));
  return `${exitCode} ${words.replace(/\S*[\d/]\S*/g, '')}`;
}

export function sameBranch(one: RunResult, other: RunResult): boolean {
  return branchOf(one) === branchOf(other);
}
