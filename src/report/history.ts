import type { Action } from '../history/answers.ts';
import type { HistoryDecision, HistoryReport, ListedCall } from '../history/types.ts';
import { plural } from '../support/text/plural.ts';
import { withoutEnd } from '../support/text/shorten.ts';
import type { Paint, Style } from './text/paint.ts';

const MOST_CALLS = 10;
const LONGEST_LINE = 160;
const CAVEAT =
  "Calls are judged against today's tree, each by itself, on the branch and in the folder where it was made.";

const WORDS: Record<Action, { now: string; past: string; style?: Style }> = {
  refuses: { now: 'refuses', past: 'refused', style: 'red' },
  defers: { now: 'defers', past: 'deferred', style: 'yellow' },
  asks: { now: 'asks about', past: 'asked about', style: 'yellow' },
  halts: { now: 'ends the turn after', past: 'ended the turn after', style: 'yellow' },
  fails: { now: 'fails on, and so passes,', past: 'failed on', style: 'red' },
  rewrites: { now: 'rewrites', past: 'rewrote', style: 'cyan' },
  approves: { now: 'approves', past: 'approved', style: 'green' },
  passes: { now: 'passes', past: 'passed' },
};

export function historyText(report: HistoryReport, paint: Paint, verbose = false): string {
  const { decisions, notJudged, problems, skippedLines } = report;
  const remarks = [
    ...notJudged.map(({ hook, why, count }) => `${hook} did not judge ${plural(count, 'call')}: ${why}`),
    ...problems.map(({ file, cause }) => `${file}: ${cause}`),
    ...(skippedLines > 0 ? [`Passed over ${plural(skippedLines, 'line')}, torn or too long.`] : []),
  ];
  const ending = [...remarks.map((line) => paint(oneLine(line), 'yellow')), paint(CAVEAT, 'dim'), summary(report)];
  const blocks = [...decisions.map((decision) => linesOf(decision, report, paint, verbose)), ending];
  return `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function linesOf(decision: HistoryDecision, { against = '' }: HistoryReport, paint: Paint, verbose: boolean): string[] {
  const { action, was, hook, file = hook, line, reason, count, calls } = decision;
  const place = oneLine(line === undefined ? file : `${file}:${line}`);
  const does = paint(`${was ? 'now ' : ''}${WORDS[action].now} ${plural(count, 'call')}`, WORDS[action].style);
  const change = was ? ` that ${against.slice(0, 7)} ${WORDS[was].past}` : '';
  const shown = verbose ? calls : calls.slice(0, MOST_CALLS);
  const rest = calls.length - shown.length;
  const cut = (text: string): string => (verbose ? oneLine(text) : withoutEnd(oneLine(text), LONGEST_LINE));
  return [
    `${paint(place, 'bold')}: ${does}${change}`,
    ...(reason ? [`  ${paint(cut(`${action === 'passes' ? 'said' : 'says'}: ${reason}`), 'dim')}`] : []),
    ...shown.map((call) => `${String(call.count).padStart(7)}  ${paint(cut(callText(call)))}`),
    ...(rest > 0 ? [paint(`         and ${rest} more, which --verbose shows`, 'dim')] : []),
  ];
}

function callText({ tool, text }: ListedCall): string {
  return tool === 'Bash' ? text : `${tool} ${text}`;
}

function summary({ against, decisions, calls, distinctCalls, judgedCalls, conversations }: HistoryReport): string {
  const nothing = against ? `No verdict differs from ${against.slice(0, 7)}. ` : 'No call is refused or approved. ';
  const verdict = decisions.length === 0 && judgedCalls > 0 ? nothing : '';
  const read = `${plural(calls, 'call')} in ${plural(conversations, 'conversation')}`;
  return `${verdict}${read}, ${plural(distinctCalls, 'distinct call')}, ${plural(judgedCalls, 'call')} judged.`;
}

/** A command must not be able to forge a line of the report. */
function oneLine(text: string): string {
  return text.replaceAll('\n', '\\n');
}
