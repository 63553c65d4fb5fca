import { spawnSync } from 'node:child_process';
import { stage } from '../src/inputs/payload/stage.ts';
import { plainInput } from '../src/inputs/plain.ts';
import { findProgram } from '../src/sandbox/plan/toolchains.ts';
import { GUARDS, type Guard } from './guards.ts';
import { env, guardProject, type Row, timedReport } from './measure.ts';

const LOOP_MS = 3000;

/** Distinct inputs a second under `fuzz`, against a loop that only starts the same guard. */
export function* fuzzing(time: string): Iterable<Row | string> {
  for (const guard of GUARDS) {
    const { name, goal } = guard;
    const lack = lackFor(guard);
    if (lack) {
      yield `fuzz, ${name}: left out, since ${lack}.`;
      continue;
    }
    const { root, command } = guardProject(guard);
    const theirs = serialLoop(command, root);
    const { ms, report } = timedReport(['fuzz', '--time', time], root);
    const ours = ((report.hooks[0]?.runs ?? 0) / ms) * 1000;
    const rate = (value: number): string => `${value.toFixed(value < 100 ? 1 : 0)}/s`;
    const ratio = ours / theirs;
    yield {
      what: `\`fuzz\`, ${name}`,
      against: 'a serial loop',
      ours: rate(ours),
      theirs: rate(theirs),
      ratio,
      goal: `${goal}x`,
      met: ratio >= goal,
    };
  }
}

function lackFor({ name, runner }: Guard): string | undefined {
  if (name.includes('pyenv'))
    return findProgram('python3')[0]?.includes('/shims/') ? undefined : 'python3 is no shim here';
  return runner.startsWith('uv') && findProgram('uv').length === 0 ? 'uv is not on PATH' : undefined;
}

/** The guard is ours and the payload harmless, so this side needs no sandbox. It generates and judges nothing. */
export function serialLoop(command: string, root: string): number {
  const input = JSON.stringify(stage(plainInput('PreToolUse', 'Bash')).payload);
  const start = (): void => {
    const { status, stderr } = spawnSync('/bin/sh', ['-c', command], {
      cwd: root,
      input,
      env: { ...env, CLAUDE_PROJECT_DIR: root },
    });
    if (status !== 0) throw new Error(`${command}: ${stderr}`);
  };
  start();
  const began = performance.now();
  let runs = 0;
  for (; performance.now() - began < LOOP_MS; runs++) start();
  return (runs / (performance.now() - began)) * 1000;
}
