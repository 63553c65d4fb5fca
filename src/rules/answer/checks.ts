import { basename } from 'node:path';
import { programOf } from '../../exec/trace/program-of.ts';
import type { ProgramCall } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';
import { isFailingStub } from '../../inputs/stub-files.ts';
import type { Scene } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';

const CHECKS =
  /lint|test|check|spec$|^(tsc|build|vet|clippy|mypy|pyright|ruff|flake8|jest|biome|rubocop|compile)$|analy[sz]e|verify|validate|stan$/;
/** A formatter or an installer gives no verdict on the agent's work, and a program for hooks has its own exit codes. */
const OTHER_WORK = /^(--write|--fix\S*|-w|install|sync|add|fmt|format)$|[:-]fix$|hook/;

/** The calls that a failing stub takes in this run. For a run without a trace, other runs show them. */
export function failedCalls({ trace, input }: RunResult, { results }: Campaign): ProgramCall[] {
  const calls = trace?.programs ?? results.flatMap((result) => result.trace?.programs ?? []);
  return calls.filter((call) => !call.asked && isMadeToFail(call, input.scene));
}

/** Whether a call judges the agent's work, as a linter or a test does. */
export function isCheck(call: ProgramCall): boolean {
  const words = [basename(programOf(call)), ...call.argv.slice(1).filter((word) => !word.includes('/'))];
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

function isMadeToFail(call: ProgramCall, { programs = {}, files = {} }: Scene = {}): boolean {
  const started = basename(programOf(call), '.py');
  const isStubAtPath = Object.entries(files).some(
    ([path, text]) => basename(path, '.py') === started && isFailingStub(text),
  );
  const { exit, only } = programs[call.argv[0] ?? ''] ?? programs[started] ?? {};
  return (Boolean(exit) && (!only || call.argv.includes(only))) || isStubAtPath;
}
