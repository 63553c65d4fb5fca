import { mkdtempSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { dirSync, setGracefulCleanup } from 'tmp-promise';
import { packageFile } from '../src/package-files.ts';
import type { Report } from '../src/result/types.ts';
import { writeFiles } from '../src/sandbox/files.ts';
import type { Guard } from './guards.ts';

export const BIN = packageFile('bin/hook-selftests.js');

setGracefulCleanup();
export const scratch = realpathSync(dirSync({ unsafeCleanup: true }).name);

/** All that either side gets: a variable such as NODE_EXTRA_CA_CERTS would slow every start of Node. */
export const env = {
  HOME: process.env.HOME,
  XDG_STATE_HOME: join(scratch, 'state'),
  PATH: `${process.env.PATH}:${packageFile('node_modules/.bin')}`,
};

export interface Row {
  what: string;
  against: string;
  ours: string;
  theirs: string;
  ratio: number;
  goal: string;
  met: boolean;
}

interface Timing extends Pick<Row, 'what' | 'against'> {
  ours: number;
  theirs: number;
  goal: number;
}

/** The row for two times in milliseconds, where ours is to be `goal` times as fast. */
export function speedRow({ what, against, ours, theirs, goal }: Timing): Row {
  const ratio = theirs / ours;
  return { what, against, ours: seconds(ours), theirs: seconds(theirs), ratio, goal: `${goal}x`, met: ratio >= goal };
}

export function makeProject(name: string, files: Record<string, string>): string {
  const root = mkdtempSync(join(scratch, name));
  writeFiles(root, files);
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid'];
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    [...identity, 'commit', '-qm', 'Start'],
  ])
    execaSync('git', args, { cwd: root });
  return root;
}

export function wiring(event: string, commands: string[], matcher?: string): Record<string, string> {
  const hooks = commands.map((command) => ({ type: 'command', command }));
  return { '.claude/settings.json': JSON.stringify({ hooks: { [event]: [{ matcher, hooks }] } }) };
}

export function guardProject({ runner, file, source }: Guard): { root: string; command: string } {
  const command = `${runner} "$CLAUDE_PROJECT_DIR"/${file}`;
  return { command, root: makeProject('guard', { [file]: source, ...wiring('PreToolUse', [command], 'Bash') }) };
}

/** The whole process is timed, start-up included. */
export function timed(program: string, args: string[], cwd: string): { ms: number; stdout: string; stderr: string } {
  const { durationMs, stdout, stderr, exitCode } = execaSync(program, args, {
    cwd,
    env,
    extendEnv: false,
    reject: false,
  });
  if (exitCode !== 0 && exitCode !== 1) throw new Error(`${program} ${args.join(' ')}: ${stderr}`);
  return { ms: durationMs, stdout, stderr };
}

export function timedReport(args: string[], cwd: string, bin = BIN): { ms: number; report: Report } {
  const { ms, stdout } = timed(process.execPath, [bin, ...args, '--format', 'json'], cwd);
  return { ms, report: JSON.parse(stdout) };
}

export function median(times: number, measure: () => number): number {
  return Array.from({ length: times }, measure).sort((a, b) => a - b)[Math.floor(times / 2)] ?? 0;
}

export function seconds(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
