import { readFileSync } from 'node:fs';

export const FOLDERS = { project: '/home/user/project', home: '/home/user' };
export const MARKERS = ['OUT', 'ERR', 'REASON', 'CONTEXT', 'STOP', 'SYSMSG', 'OTHER'].map((name) => `${name}_TEXT`);

export function recorded(name) {
  const text = readFileSync(new URL(`recorded/${name}.jsonl`, import.meta.url), 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** A recorded hook's deeds, as the client saw them. */
export function answerOf({ handler, exit, status, stdout, stderr, signal, sleep_before = 0, sleep_after = 0 }) {
  if (status >= 300) return { exitCode: 1, stdout: '', stderr: `HTTP ${status}`, timedOut: false };
  if (status) return { exitCode: 0, stdout, stderr: '', timedOut: false };
  const timedOut = sleep_before + sleep_after > (handler?.timeout ?? Number.POSITIVE_INFINITY);
  return { exitCode: signal ? 1 : exit, stdout, stderr, timedOut };
}
