import { partition } from 'es-toolkit';
import type { Comparison } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import type { SourceModel } from '../source/model.ts';
import { lineOf } from '../source/model.ts';
import type { SourceLine } from '../source/spots.ts';
import { lineKey, placeOfSpot, spotAt } from '../source/spots.ts';
import { valueAt } from '../support/json/values.ts';
import { distinct, groupBy } from '../support/lists.ts';
import { withoutEnd } from '../support/text/shorten.ts';

/** One line that a hook ran for an event, and what it found there. */
export interface TracedLine {
  file: string;
  line: number;
  source: string;
  notes: string[];
}

/** A table is tested on one line, and only its count is of interest. */
const MOST_MISSES = 3;

/** The way of one event through a hook, each line once, in the order in which they last ran. */
export function pathOf({ trace, payload }: RunResult, model: SourceModel): TracedLine[] {
  const notes = new Map<string, string[]>();
  const note = (at: SourceLine, text: string): void =>
    void notes.set(lineKey(at), [...(notes.get(lineKey(at)) ?? []), text]);
  for (const tests of groupBy(trace?.comparisons ?? [], lineKey)) {
    const [held, missed] = partition(distinct(tests, outcomeText), ({ result }) => result === true);
    for (const test of [...(missed.length > MOST_MISSES ? [] : missed), ...held]) note(test, outcomeText(test));
    if (missed[0] && missed.length > MOST_MISSES) note(missed[0], `${missed.length} tests do not match`);
  }
  for (const read of trace?.reads ?? []) {
    if (read.kind === 'variable') note(read, `${read.name} is not set`);
    else if (read.kind !== 'field') note(read, `looks at ${read.name}`);
    else if (read.name === 'payload' && (valueAt(payload, read.keys) ?? '') === '')
      note(read, `the payload's ${read.keys.join('.')} is empty`);
  }
  for (const call of trace?.programs ?? []) {
    if (call.missing) note(call, `${call.argv[0]} is not found`);
    else if (call.status && !call.asked) note(call, `${call.argv[0]} exits ${call.status}`);
  }
  for (const error of trace?.errors ?? []) note(error, `catches ${error.text}`);

  const lines = distinct(trace?.lines ?? [], lineKey);
  // The pattern of a `case` is tested without its line being run.
  for (const at of [...(trace?.comparisons ?? []), ...(trace?.errors ?? [])]) {
    if (lines.some((other) => lineKey(other) === lineKey(at))) continue;
    const above = lines.findLastIndex(({ path, line }) => path === at.path && line < at.line);
    lines.splice(above < 0 ? lines.length : above + 1, 0, at);
  }
  return lines.flatMap((at) => {
    const spot = spotAt(model, at);
    if (!spot) return [];
    const { file, line } = placeOfSpot(spot);
    return { file, line, source: lineOf(spot.in, spot.offset), notes: distinct(notes.get(lineKey(at)) ?? []) };
  });
}

function outcomeText({ subject, written, result }: Comparison): string {
  const verb = result === undefined ? 'is tested for' : result ? 'matches' : 'does not match';
  return `${subject === undefined ? 'its text' : JSON.stringify(withoutEnd(subject, 60))} ${verb} ${written}`;
}
