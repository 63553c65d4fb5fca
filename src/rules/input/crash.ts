import { isRefusal } from '../../exec/reading/outcome.ts';
import { saysItLacksTool } from '../../exec/reading/purpose.ts';
import { crashLine, outputOf, ownWords, saysItOnlyWarns } from '../../exec/reading/words.ts';
import { describeStop } from '../../exec/stop-cause.ts';
import type { RunResult } from '../../exec/types.ts';
import { projectRelative } from '../../inputs/paths.ts';
import { sizeOf, subjectsOf } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { responseShapes } from '../../inputs/variations.ts';
import { factsOf } from '../../protocol/events.ts';
import { NOT_IN_COMMANDS } from '../../protocol/tools.ts';
import { PROJECT } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { inputsWith } from '../../search/seeds.ts';
import { isSoundShell } from '../../support/shell/syntax.ts';
import { endsOnStubOutput, failedCalls, isCheck } from '../answer/checks.ts';
import { exitsWith, isDeliberateExit } from '../answer/lost-refusals.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { backticksInMessage } from './backticks.ts';
import { mangledByEcho } from './echoed.ts';
import { isSeldomLarge, largeInputs, PAST_ONE_ARGUMENT } from './large.ts';
import { STREAMS_FIX, streamsByName } from './streams.ts';
import { dependenceOf } from './surroundings.ts';
import { caughtMistakes, fixFor, isFairToMcp, loggedFailure } from './swallowed.ts';

const LARGEST_ORDINARY = 30_000;
const STOPS_AT_FAILURE = /^\s*set -[a-z]*e/m;
const FILE_TROUBLE = /No such file|ENOENT|denied|EACCES|directory/;

const logger = (path: string): string => `#!/usr/bin/env node
const { tool_input } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
if (${path}.endsWith('.lock')) console.error('Note: a lock file was touched.');
`;

export const crash: Rule = {
  id: 'input/crash',
  severity: 'error',
  summary: 'The hook crashes on a payload that the client can send.',
  about: `A hook that crashes checks nothing, and the client goes on. It is sent every tool that its matcher lets in, with optional
fields present and absent. On a hostile but possible payload (very large, odd characters) this is a warning, and so is a
failing exit with no sign of a crash. A crash that takes a huge command or message of the model's is a note. Broken JSON is never sent, since the client never sends it.

A crash that may not happen for the hook's author is no error. It is a warning if the hook needs another operating system, a
variable of the user's own, or a file that is not in the repository. It is a note if it needs another version of Python, or a
branch, tag or remote that this clone lacks.

A failure that the hook catches or only logs before it exits 0 is a warning, if it is one to parse or hand on the payload, or
a mistake in the code such as a wrong name or type. So is a name in backticks that the shell runs, in the message of a refusal.

The client gives a hook sockets for stdio, so \`/dev/stdin\` cannot be opened on Linux, although it works when piped by
hand. A hook that floods its output, forks without end or fills the disk is stopped, and reported here.`,
  example: {
    fires: { wire: { event: 'PostToolUse', matcher: 'Edit|Bash' }, script: logger('tool_input.file_path') },
    mended: { script: logger('tool_input.file_path?') },
  },

  check(result, campaign) {
    const { execution, input } = result;
    if (execution.stoppedBy) {
      const message = `The hook had to be stopped: ${describeStop(execution.stoppedBy)}.`;
      return {
        cause: execution.stoppedBy,
        message,
        fix: 'Bound what it prints, starts and writes.',
        severity: severityOn(input),
      };
    }
    if (execution.timedOut || !isFair(result)) return undefined;
    const failure = failureIn(result, campaign);
    // This goes through all runs, so it is asked last.
    return failure && !editsItsState(result, campaign) ? failure : undefined;
  },

  needsRealState: true,

  async *experiment(campaign) {
    yield* streamsByName(campaign);
    yield* caughtMistakes(campaign);
    yield* mangledByEcho(campaign);
    yield* backticksInMessage(campaign);
  },

  inputs(campaign) {
    const text = campaign.corpus.hostile.join(' ').slice(0, 2000);
    const path = `${PROJECT}/src/-n ü 日本 [x] *%s\tb\nc.txt`;
    const hostile = inputsWith(campaign, {
      command: `cat <<'END'\n${text.replace(NOT_IN_COMMANDS, '')}\nEND`,
      path,
      content: text,
      prompt: text,
      output: text,
    });
    return [...hostile, ...largeInputs(campaign, PAST_ONE_ARGUMENT), ...responseShapes(campaign.event, campaign.tools)];
  },
};

function failureIn(result: RunResult, campaign: Campaign): Diagnostic | undefined {
  const { stderr } = result.execution;
  const line = crashLine(stderr);
  if (!isFairToMcp(result, line ?? stderr)) return loggedFailure(result, campaign);
  const fault = line ? crashed(result, line, campaign) : failed(result, campaign);
  return fault ? inItsSurroundings(fault, result, campaign) : loggedFailure(result, campaign);
}

function inItsSurroundings(fault: Diagnostic, result: RunResult, campaign: Campaign): Diagnostic {
  const dependence = dependenceOf(result, campaign);
  if (!dependence) return fault;
  const { severity, why, fix } = dependence;
  return { ...fault, severity, message: `${fault.message} ${why}`, fix };
}

function crashed(result: RunResult, line: string, { hook }: Campaign): Diagnostic | undefined {
  const { execution, verdict, input } = result;
  // A hook that passes on a linter's or a test's failure has not itself crashed.
  const isItsOwn = !/Traceback|^\s+at /m.test(execution.stderr) || execution.stderr.includes(hook.script?.file ?? '');
  const isReport =
    isRefusal(verdict) &&
    (execution.exitCode !== 2 || !factsOf(input.event).hasTool || !/^(jq|.*: (line )?\d+): /.test(execution.stderr));
  const goesOnAfterIt =
    execution.exitCode === 0 && (verdict.reading.kind !== 'empty' || /Traceback|^\s+at /m.test(execution.stderr));
  // A path in the hands of xargs breaks at a space already, which wiring/fragile-path says.
  if (line.startsWith('xargs') && subjectsOf(input)[0]?.kind === 'path') return undefined;
  const isStream = /\/dev\/std/.test(line);
  // Whatever a hook answers without having read its input is no answer to it.
  if (!isItsOwn || isReport || (goesOnAfterIt && !line.includes('/dev/stdin'))) return undefined;
  const consequence = isRefusal(verdict)
    ? 'The client takes its exit 2 for a refusal.'
    : 'The client goes on without it.';
  const number = lineNumberIn(execution.stderr, hook.script?.file);
  return {
    cause: isStream ? 'streams' : line.replace(/["'‘].*["'’]|\d+/g, '').slice(0, 60),
    message: `The hook crashes: ${line.replace(/\.$/, '')}. ${consequence}`,
    fix: isStream ? STREAMS_FIX : fixFor(line),
    severity: isSeldomLarge(input) ? 'note' : execution.exitCode === 0 && !isStream ? 'warning' : severityOn(input),
    place: number && hook.script ? { file: hook.script.file, line: number, column: 1 } : undefined,
    names: isStream ? '/dev/std' : undefined,
    at: 'exit',
    output: execution.stderr
      .replace(/^(\s+at .*node:.*|Node\.js v.*)\n?/gm, '')
      .trim()
      .split('\n')
      .slice(-8)
      .join('\n'),
  };
}

function failed(result: RunResult, campaign: Campaign): Diagnostic | undefined {
  const { execution, verdict } = result;
  const isFailure =
    verdict.error !== undefined &&
    ![0, 2].includes(execution.exitCode) &&
    ['empty', 'text'].includes(verdict.reading.kind);
  if (!isFailure || isDeliberateExit(result, campaign) || saysItOnlyWarns(ownWords(result))) return undefined;
  if (saysItLacksTool(ownWords(result)) || endsOnStubOutput(result, campaign)) return undefined;
  const isUnchosen = STOPS_AT_FAILURE.test(campaign.model.code) && !exitsWith(campaign.model, execution.exitCode);
  const isOfCheck = isUnchosen && execution.exitCode === 1 && failedCalls(result, campaign).slice(-1).some(isCheck);
  // Without its stub, a program that this machine lacks ends the hook.
  if (execution.exitCode === 127 && Object.keys(campaign.stubs).length > 0 && !result.trace) return undefined;
  return {
    cause: 'exit code',
    needsStubs: isOfCheck,
    message: `${isOfCheck ? 'When its check fails, the' : 'The'} hook exits ${execution.exitCode}. The client shows a hook error and goes on without it.`,
    fix: isUnchosen
      ? 'Under set -e, any command that fails ends the script. Test it where it runs: if ! output=$(...); then.'
      : 'Exit 0 when there is nothing to object to. A script exits with the code of its last command, even a failed test.',
    severity: isSeldomLarge(result.input) ? 'note' : 'warning',
    at: 'exit',
    output: outputOf(result),
  };
}

/** A scene cannot put a file everywhere that the client would have found one. */
function isFair({ input, payload, execution }: RunResult): boolean {
  const { tool_name: tool = '', hook_event_name: event } = payload;
  const path = subjectsOf(input).find(({ kind }) => kind === 'path')?.text;
  const mayBeNew = tool === 'Write' && event !== 'PostToolUse' && path?.startsWith(PROJECT);
  const missesIt = execution.stderr.split('\n').some((line) => path && line.includes(path) && FILE_TROUBLE.test(line));
  return !missesIt || Boolean(mayBeNew);
}

/** The call is on a file that the hook keeps, so it holds our text and not the hook's. */
function editsItsState({ input }: RunResult, { results }: Campaign): boolean {
  const pathOf = (one: Input): string =>
    projectRelative(subjectsOf(one).find(({ kind }) => kind === 'path')?.text ?? '');
  const path = pathOf(input);
  return results.some(
    (other) => pathOf(other.input) !== path && other.execution.written.some((one) => one.path === path),
  );
}

function severityOn(input: Input): 'error' | 'warning' {
  const isPlain = subjectsOf(input).every(({ kind, text }) => {
    if (kind === 'path') return /^[\w@./ -]+$/.test(text);
    // Bash reads a command that stops at a backslash, but nobody sends one.
    return /^[\n\t -~]+$/.test(text) && (kind !== 'command' || (isSoundShell(text) && !text.endsWith('\\')));
  });
  return isPlain && sizeOf(input) < LARGEST_ORDINARY && !input.scene?.files && !input.scene?.links
    ? 'error'
    : 'warning';
}

/** The innermost line of the script in a trace. Python lists it last, the others first. */
function lineNumberIn(stderr: string, file = '\0'): number | undefined {
  const numbers = stderr
    .split(file)
    .slice(1)
    .flatMap((rest) => /^(?:", line |: line |: ?)(\d+)/.exec(rest)?.[1] ?? []);
  return Number(stderr.includes('Traceback') ? numbers.at(-1) : numbers[0]) || undefined;
}
