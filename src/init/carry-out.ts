import { chmodSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { writeWhole } from '../support/system/write-whole.ts';
import { patchOf } from '../support/text/diff.ts';
import type { Step } from './types.ts';

export function carryOut(root: string, step: Step): void {
  if (step.kind !== 'write') return;
  const path = resolve(root, step.file);
  writeWhole(path, step.file, () => step.after);
  if (step.executable && step.before === undefined) chmodSync(path, statSync(path).mode | 0o111);
}

/** A diff for a file that changes, and a line for one that does not. */
export function describeStep(step: Step): string {
  if (step.kind === 'done') return `${step.file} runs hook-selftests already.\n`;
  if (step.kind === 'manual') return `${step.file} is left alone. ${step.advice}\n`;
  const { file, before, after } = step;
  return patchOf(file, before?.replaceAll('\r\n', '\n'), after.replaceAll('\r\n', '\n'), 3);
}
