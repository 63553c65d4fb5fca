import type { Command, SyntaxNode } from 'unbash';
import { isRefusal } from '../../exec/reading/outcome.ts';
import type { ProgramCall } from '../../exec/trace/types.ts';
import type { RunResult } from '../../exec/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import type { SourceFile } from '../../source/model.ts';
import { anchorOf, lineKey, linesOf, placeOfSpot, statementKey, turnsIn } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import { simpleCommands, syntaxNodes } from '../../support/shell/walk.ts';
import { plainestFirst } from '../plainest.ts';
import type { Diagnostic } from '../types.ts';
import { failedCalls, isCheck } from './checks.ts';

// A hook tests the status of its check, but gets that of another command.

interface Loss {
  node: SyntaxNode;
  why: string;
  fix: string;
}

type PlacedLoss = Loss & { offset: number };

const PASSES_ON = /^(tail|head|tee|cat|sed)$/;
const SUCCEEDS = /^(true|:|echo)$/;
const DECLARES = /^(local|export|declare|readonly|typeset)$/;

export async function* lostStatus(campaign: Campaign): AsyncIterable<Diagnostic> {
  const failures = plainestFirst(campaign.results).flatMap((result) =>
    result.trace && result.execution.exitCode === 0
      ? failedCalls(result, campaign).flatMap((call) => (isCheck(call) ? { result, call } : []))
      : [],
  );
  const unnoticed = failures.filter(({ result, call }) => goesTheSameWay(result, call, campaign));
  for (const { result, call } of distinct(unnoticed, (one) => lineKey(one.call))) {
    const file = campaign.model.files.find(({ path, outline }) => path === call.path && outline);
    const loss = file && (file.language === 'shell' ? inScript(call, file, result) : inString(call, file, campaign));
    if (!loss || isRefusal((await campaign.try(result.input, { cold: true })).verdict)) continue;
    const spot = { in: file, offset: loss.offset };
    yield {
      cause: 'lost status',
      decision: anchorOf(spot),
      message: `When this check fails, the hook goes on as if it had passed. ${loss.why}`,
      fix: loss.fix,
      place: placeOfSpot(spot),
      input: result.input,
    };
  }
}

/** A run in which the check passed took the very same statements. */
function goesTheSameWay(failed: RunResult, call: ProgramCall, campaign: Campaign): boolean {
  const way = ({ trace }: RunResult): string | undefined => trace?.lines.map(statementKey).join();
  const own = way(failed);
  return campaign.results.some(
    (other) =>
      other.trace?.lines.length === failed.trace?.lines.length &&
      way(other) === own &&
      !failedCalls(other, campaign).some((one) => lineKey(one) === lineKey(call)),
  );
}

function inScript(call: ProgramCall, file: SourceFile, { trace }: RunResult): PlacedLoss | undefined {
  const check = commandOf(
    call,
    simpleCommands(file.source).filter((one) => linesOf(file, one.pos, one.end).includes(call.line)),
  );
  const loss = check && lossAround(check, file.source);
  const test = loss && testOfStatus(loss.node, file);
  const hasAsked = test !== undefined && turnsIn(trace?.lines ?? [])({ in: file, offset: test }) >= 0;
  return loss && hasAsked ? { ...loss, offset: check.pos } : undefined;
}

/** Python and JavaScript hand a string to the shell. That they wait for a failure shows in a refusal that nothing reaches. */
function inString(call: ProgramCall, file: SourceFile, { coverage }: Campaign): PlacedLoss | undefined {
  const token = file.tokens.find(
    ({ start, text }) =>
      Math.abs(file.placeAt(start).line - call.line) <= 2 && text.includes(call.argv.slice(0, 2).join(' ')),
  );
  const check = token && commandOf(call, simpleCommands(token.text));
  const loss = check && lossAround(check, token.text);
  const isAwaited = token && coverage.unreached().some(({ test }) => test?.in === file && test.offset > token.start);
  return loss && isAwaited && /\b(returncode|status)\b/.test(file.source.slice(token.end))
    ? { ...loss, fix: 'Run the check alone, and shorten its output in your own code.', offset: token.start }
    : undefined;
}

function commandOf({ argv: [name] }: ProgramCall, commands: Command[]): Command | undefined {
  return commands.findLast((one) => [one.name, ...one.args].some((word) => word?.text === name));
}

function lossAround(check: Command, source: string): Loss | undefined {
  const nameOf = (node: SyntaxNode | undefined): string => (node?.type === 'Command' && node.name?.text) || '';
  const around = syntaxNodes(source).filter((node) => holds(node, check.pos));
  return around.flatMap((node): Loss | [] => {
    if (DECLARES.test(nameOf(node)))
      return {
        node,
        why: `The status is that of ${nameOf(node)}.`,
        fix: 'Declare the variable first, and assign it on a line of its own.',
      };
    const last = node.type === 'Pipeline' || node.type === 'AndOr' ? node.commands.at(-1) : undefined;
    if (!last || holds(last, check.pos)) return [];
    const why = `The status is that of ${nameOf(last)}.`;
    if (node.type === 'Pipeline' && PASSES_ON.test(nameOf(last)))
      return { node, why, fix: 'Add "set -o pipefail", or keep the output in a variable and shorten it afterwards.' };
    const isExcused = node.type === 'AndOr' && node.operators.at(-1) === '||' && SUCCEEDS.test(nameOf(last));
    return isExcused ? { node, why, fix: 'Test the check itself: if ! output=$(...); then.' } : [];
  })[0];
}

/** Where the script asks for that status: in a condition around the command, or with `$?` in the next statement. */
function testOfStatus(node: SyntaxNode, { source, outline }: SourceFile): number | undefined {
  const isCondition = outline?.branches.some(
    ({ condition }) => condition.start <= node.pos && node.end <= condition.end,
  );
  if (isCondition && node.type === 'Pipeline' && !isArgument(node, source)) return node.commands[0]?.pos;
  const [next] = (outline?.statements ?? []).filter(({ start }) => start >= node.end);
  const mention = outline?.mentions.find(
    ({ name, start }) => name === '?' && next && next.start <= start && start < next.end,
  );
  const isTested = outline?.branches.some(({ condition }) => condition.start >= node.end);
  return isTested ? mention?.start : undefined;
}

/** As in `[ -n "$(check | head)" ]`, which tests the output. */
function isArgument(node: SyntaxNode, source: string): boolean {
  return syntaxNodes(source).some(
    (one) =>
      (one.type === 'TestCommand' || (one.type === 'Command' && one.name)) && one.pos < node.pos && node.end <= one.end,
  );
}

function holds({ pos, end }: SyntaxNode, offset: number): boolean {
  return pos <= offset && offset < end;
}
