import { basename } from 'node:path';
import type { ProgramCall } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';
import type { Scene } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';

const CHECKS =
  /lint|test|check|spec$|^(tsc|build|vet|clippy|mypy|pyright|ruff|flake8|jest|biome|rubocop|compile)$|analy[sz]e|verify|validate|stan$/;
/** A formatter or an installer gives no verdict on the agent's work, and a program for hooks has its own exit codes. */
const OTHER_WORK = /^(--write|--fix\S*|-w|install|sync|add|fmt|format)$|[:-]fix$|hook/;

/** The calls that a failing stub takes in this run. For a run without a trace, other runs show them. */
export function failedCalls({ trace, input }: RunResult, { results }: Campaign): ProgramCall[] {
  const calls = trace?.programs ?? results.flatMap((result) => result.trace?.programs ?? []);
  return calls.filter(({ argv: [name = ''], asked }) => !asked && isMadeToFail(name, input.scene));
}

/** Whether a call judges the agent's work, as a linter or a test does. */
export function isCheck({ argv: [name = '', ...args] }: ProgramCall): boolean {
  const words = [basename(name), ...args.filter((word) => !word.includes('/'))];
  return (
    words.some((word) => CHECKS.test(word)) &&
    (words.includes('--check') || !words.some((word) => OTHER_WORK.test(word)))
  );
}

/** What the hook does in this run follows from a failure that we made up, of a program that is no check. */
export function failsInOtherWork(result: RunResult, campaign: Campaign): boolean {
  if (!result.input.invented) return false;
  const failed = failedCalls(result, campaign);
  return failed.length > 0 && !failed.some(isCheck);
}

function isMadeToFail(name: string, { programs = {}, files = {} }: Scene = {}): boolean {
  const isStubAtPath = Object.entries(files).some(([path, text]) => name.endsWith(path) && text.endsWith('\nexit 1\n'));
  return Boolean(programs[name]?.exit) || isStubAtPath;
}
