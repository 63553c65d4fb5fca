import { applyPatch, structuredPatch } from 'diff';
import type { Outline } from '../source/outline.ts';
import { withLineEndsOf } from '../support/text/line-ends.ts';
import type { Edit } from '../support/text/spans.ts';
import { applyEdits, lineStart } from '../support/text/spans.ts';
import type { BlockWriter, Case, Harness } from './types.ts';

const MARKER = 'CLAUDE_HOOK_SELFTEST: set this variable to run the tests in this file.';
const ABOUT = 'Each case sends the hook a whole payload on stdin, as Claude Code does, and checks its answer.';
const END_OF_CASES = 'New cases go above this line.';
const END_LINE = new RegExp(`^([ \\t]*)(#|//) ${END_OF_CASES}`, 'm');

/** A new test, in front of all that could read stdin. */
export function newBlock(writer: BlockWriter, harness: Harness, outline: Outline, cases: Case[]): Edit {
  const { source } = harness.script;
  const comments = [MARKER, ABOUT].map((line) => `${writer.comment} ${line}\n`).join('');
  const empty = comments + writer.block(harness, `${writer.comment} ${END_OF_CASES}`);
  return paragraphAt(source, outline, applyEdits(empty, newRows(writer, empty, cases)));
}

/** The marker alone, for a test that lacks it. */
export function newMarker(writer: BlockWriter, source: string, outline: Outline): Edit {
  return paragraphAt(source, outline, `${writer.comment} ${MARKER}`);
}

/** Whether the source has a test that `newBlock` wrote. */
export function hasOurBlock(source: string): boolean {
  return END_LINE.test(source);
}

/** More cases for such a test. */
export function newRows(writer: BlockWriter, source: string, cases: Case[]): Edit[] {
  const { index, 1: indent } = END_LINE.exec(source) as RegExpExecArray;
  const rows = cases.map(writer.row).filter((row) => !source.includes(row));
  return rows.map((row) => ({ start: index, end: index, text: `${indent}${row}\n` }));
}

/** The source with its test grown from one harness to another. Undefined where the author has edited those lines. */
export function withHarness(writer: BlockWriter, source: string, from: Harness, to: Harness): string | undefined {
  const [before = '', after = ''] = [from, to].map((harness) => `${writer.block(harness, END_OF_CASES)}\n`);
  const patch = structuredPatch('', '', withLineEndsOf(source, before), withLineEndsOf(source, after), '', '', {
    context: 1,
  });
  return applyPatch(source, patch) || undefined;
}

/** Goes below the imports, and above the comment that belongs to the first statement. */
function paragraphAt(source: string, { preambleEnd = 0, firstStatement }: Outline, text: string): Edit {
  const top = source.startsWith('\uFEFF') ? 1 : 0;
  const latest = Math.max(top, lineStart(source, firstStatement));
  const gap = source.slice(preambleEnd, latest).replace(/\/\*.*?\*\//gs, (comment) => '-'.repeat(comment.length));
  const blankLine = [...gap.matchAll(/\n\r?\n/g)].at(-1);
  const start = blankLine ? preambleEnd + blankLine.index + blankLine[0].length : latest;
  return { start, end: start, text: `${blankLine || start === top ? '' : '\n'}${text}\n\n` };
}
