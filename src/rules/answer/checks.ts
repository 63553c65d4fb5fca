import { basename } from 'node:path';
import { isChore } from '../../exec/reading/purpose.ts';
import type { ProgramCall } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';
import { NETWORK_PROGRAMS } from '../../sandbox/outward.ts';

/** The calls of a traced run that a failing stub took. */
export function failedCalls({ trace, input: { scene } }: RunResult): ProgramCall[] {
  const fails = (name: string): boolean =>
    Boolean(scene?.programs?.[name]?.exit) ||
    Object.entries(scene?.files ?? {}).some(([path, text]) => name.endsWith(path) && text.endsWith('\nexit 1\n'));
  return trace?.programs.filter(({ argv: [name = ''], asked }) => !asked && fails(name)) ?? [];
}

/** Whether a call judges the agent's work, as a linter or a test does. */
export function isCheck({ argv }: ProgramCall): boolean {
  const [name = '', ...args] = argv;
  return !isChore([basename(name), ...args]) && !NETWORK_PROGRAMS.includes(name);
}
