import type { Trial } from '../engine/types.ts';
import type { Verdict } from '../protocol/types.ts';

export function isRefusal({ effect }: Verdict): boolean {
  return effect !== 'proceed' && effect !== 'allow';
}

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
