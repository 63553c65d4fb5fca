import { chmodSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { writeWhole } from '../store/write-whole.ts';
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
  const lines = (text = ''): string => text.replaceAll('\r\n', '\n');
  const oldName = before === undefined ? '/dev/null' : file;
  return createTwoFilesPatch(oldName, file, lines(before), lines(after), undefined, undefined, {
    headerOptions: FILE_HEADERS_ONLY,
  });
}
