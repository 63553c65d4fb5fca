import { basename } from 'node:path';
import { pull } from 'es-toolkit';
import { sameAnswer } from '../../exec/reading/answer.ts';
import { programOf } from '../../exec/trace/program-of.ts';
import type { ProgramCall } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';
import { isFailingStub } from '../../inputs/stub-files.ts';
import type { Scene } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { SourceModel } from '../../source/model.ts';
import { lineKey, turnsIn } from '../../source/spots.ts';

const CHECKS =
  /lint|test|check|spec$|^(tsc|build|vet|clippy|mypy|pyright|ruff|flake8|jest|biome|rubocop|compile)$|analy[sz]e|verify|validate|stan$|dead-?code|^knip$/;
/** A formatter or an installer gives no verdict on the agent's work, and a program for hooks has its own exit codes. */
const OTHER_WORK = /^(--write|--fix\S*|-w|install|sync|add|fmt|format)$|[:-]fix$|hook/;
/** A stub prints to stdout. These programs report on stderr. */
const REPORTS_ON_STDERR =
  /^(cargo|rustfmt|go|gofmt|black|isort|jest|prettier|biome|terraform|mix|swift|gradlew?|make|just|deno|unittest)$/;
const FILTERS = /^([ef]?grep|rg|jq)$/;

/** The calls that a failing stub takes in this run. For a run without a trace, other runs show them. */
export function failedCalls({ trace, input }: RunResult, { results }: Campaign): ProgramCall[] {
  const calls = trace?.programs ?? results.flatMap((result) => result.trace?.programs ?? []);
  return calls.filter((call) => !call.asked && isMadeToFail(call, input.scene));
}

/** An untraced run came the same way as a traced one with its answer. */
export function withTrace(result: RunResult, { results }: Campaign): RunResult {
  return result.trace ? result : (results.find((one) => one.trace && sameAnswer(one, result)) ?? result);
}

/** Whether a call judges the agent's work, as a linter or a test does. */
export function isCheck(call: ProgramCall): boolean {
  const words = [basename(programOf(call)), ...call.argv.slice(1).filter((word) => !word.includes('/'))];
  // To a package manager, -w names a workspace.
  if (/^(p?npm|yarn)$/.test(call.argv[0] ?? '') && call.argv[1] === '-w') pull(words, ['-w']);
  return (
    words.some((word) => CHECKS.test(word)) &&
    (words.includes('--check') || !words.some((word) => OTHER_WORK.test(word)))
  );
}

/** A linter that mends what it can, and fails on the rest. */
export function isFixingCheck(call: ProgramCall): boolean {
  const argv = call.argv.filter((word) => word !== '--fix' && word !== '--write');
  return argv.length < call.argv.length && isCheck({ ...call, argv });
}

/** What the hook does in this run follows from a failure that we made up, of a program that is no check. */
export function failsInOtherWork(result: RunResult, campaign: Campaign): boolean {
  if (!result.input.invented) return false;
  const failed = failedCalls(result, campaign);
  return failed.length > 0 && !failed.some(isCheck);
}

/** The run ends where a filter finds nothing in a stub's made-up output, as under `set -e`, and not at an exit of its choice. */
export function endsOnStubOutput(result: RunResult, { results, model }: Campaign): boolean {
  const traced = result.trace ? [result] : results.filter((one) => one.trace && sameAnswer(one, result));
  return traced.length > 0 && traced.every((one) => endsAtFilter(one, model));
}

function endsAtFilter({ trace, input, execution }: RunResult, model: SourceModel): boolean {
  const { programs = [], lines = [] } = trace ?? {};
  const last = lines.findLast(({ path }) => path !== '') ?? lines.at(-1);
  const hasStub = programs.some(
    ({ argv: [name = ''], asked, missing }) => !asked && (missing || input.scene?.programs?.[name]),
  );
  const isLastFilter = (call: ProgramCall): boolean =>
    FILTERS.test(call.argv[0] ?? '') && last !== undefined && lineKey(call) === lineKey(last);
  const hasChosen = model.files.some((file) =>
    file.outline?.exits.some(
      ({ code, start }) => code === execution.exitCode && turnsIn(lines)({ in: file, offset: start }) >= 0,
    ),
  );
  return hasStub && programs.some(isLastFilter) && !hasChosen;
}

/** Whether the real programs would print their reports where this run's stubs did. */
export function reportsOnStdout(result: RunResult, campaign: Campaign): boolean {
  return failedCalls(result, campaign).every(
    (call) => ![programOf(call), ...call.argv.slice(0, 3)].some((word) => REPORTS_ON_STDERR.test(basename(word))),
  );
}

/** Whether a text repeats what a failing stub of this run printed. */
export function holdsStubOutput(text: string, { input }: RunResult): boolean {
  return Object.values(input.scene?.programs ?? {}).some(
    ({ exit, output }) => exit !== 0 && output.split('\n').some((line) => line !== '' && text.includes(line)),
  );
}

function isMadeToFail(call: ProgramCall, { programs = {}, files = {} }: Scene = {}): boolean {
  const started = basename(programOf(call), '.py');
  const isStubAtPath = Object.entries(files).some(
    ([path, text]) => basename(path, '.py') === started && isFailingStub(text),
  );
  const { exit, only } = programs[call.argv[0] ?? ''] ?? programs[started] ?? {};
  return (Boolean(exit) && (!only || call.argv.includes(only))) || isStubAtPath;
}
