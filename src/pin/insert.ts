import type { Outline } from '../source/outline.ts';
import { withLineEndsOf } from '../support/text/line-ends.ts';
import { type Edit, lineStart } from '../support/text/spans.ts';
import { hasSceneScript, missingHelpers, sceneScript, sharedSetUpIn } from './blocks/scene-script.ts';
import type { BlockWriter, Case, Harness, Swap } from './types.ts';

const MARKER = 'CLAUDE_HOOK_SELFTEST: set this variable to run the tests in this file.';
const END_OF_CASES = 'New cases go above this line.';
const END_LINE = new RegExp(`^([ \\t]*)(#|//) ${END_OF_CASES}`, 'm');
const END_OF_HELPERS = /^([ \t]*)payload\(\) \{ /m;

/** A test that has no cases yet, in front of all that could read stdin. */
export function newBlock(writer: BlockWriter, harness: Harness, outline: Outline): Edit {
  const block = writer.block(harness, `${writer.comment} ${END_OF_CASES}`);
  return paragraphAt(harness.script.source, outline, `${writer.comment} ${MARKER}\n${block}`);
}

/** The marker alone, for a test that lacks it. */
export function newMarker(writer: BlockWriter, source: string, outline: Outline): Edit {
  return paragraphAt(source, outline, `${writer.comment} ${MARKER}`);
}

/** Whether the source has a test that `newBlock` wrote. */
export function hasOurBlock(source: string): boolean {
  return END_LINE.test(source);
}

/**
 * Such a test with more cases, grown by just what they need.
 * Undefined where the author has edited the lines that would have to change.
 */
export function withCases(writer: BlockWriter, harness: Harness, source: string, cases: Case[]): string | undefined {
  const reading = (harness.answersInJson && swapped(source, writer.readJson(harness))) || source;
  if (!cases.some(({ scene }) => scene)) return withLines(reading, END_LINE, cases.map(writer.row));
  const staged = hasSceneScript(reading) ? reading : withSceneScript(writer, harness, reading);
  if (staged === undefined || !END_OF_HELPERS.test(staged)) return undefined;

  // What its scenes already share is left as it is, and the new cases bring the rest.
  const missing = harness.sharedSetUp.filter(
    (command) => !sharedSetUpIn(staged).includes(`${writer.embedded(command)};`),
  );
  const completed = cases.map(({ scene, ...one }) =>
    scene ? { ...one, scene: { ...scene, setUp: [...missing, ...scene.setUp] } } : one,
  );
  const commands = cases.flatMap(({ scene }) => (scene ? [...scene.setUp, ...scene.checks] : []));
  const helpers = missingHelpers([...harness.sharedSetUp, ...commands], staged).map(writer.embedded);
  return withLines(withLines(staged, END_OF_HELPERS, helpers), END_LINE, completed.map(writer.row));
}

function withSceneScript(writer: BlockWriter, harness: Harness, source: string): string | undefined {
  const swaps = writer.setScenes(harness, sceneScript(harness.sharedSetUp));
  const staged = swaps.reduce<string | undefined>((text, swap) => text && swapped(text, swap), source);
  return staged && (swapped(staged, writer.nameFailedCheck) ?? staged);
}

function swapped(source: string, swap: Swap): string | undefined {
  const [from = '', to = ''] = swap.map((text) => withLineEndsOf(source, text));
  const start = source.indexOf(from, source.indexOf('CLAUDE_HOOK_SELFTEST'));
  return start < 0 ? undefined : source.slice(0, start) + to + source.slice(start + from.length);
}

/** Puts those that are new above the line that `next` finds, indented as it is. */
function withLines(source: string, next: RegExp, lines: string[]): string {
  const { index, 1: indent } = next.exec(source) as RegExpExecArray;
  const added = [...new Set(lines)].filter((line) => !source.includes(line)).map((line) => `${indent}${line}\n`);
  return source.slice(0, index) + withLineEndsOf(source, added.join('')) + source.slice(index);
}

/** Goes below the imports, and above the comment that belongs to the first statement. */
function paragraphAt(source: string, { preambleEnd = 0, firstStatement }: Outline, text: string): Edit {
  const top = source.startsWith('\uFEFF') ? 1 : 0;
  const latest = Math.max(top, lineStart(source, firstStatement));
  const gap = source.slice(preambleEnd, latest).replace(/\/\*.*?\*\//gs, (comment) => '-'.repeat(comment.length));
  const blankLine = [...gap.matchAll(/\n\r?\n/g)].at(-1);
  const start = blankLine ? preambleEnd + blankLine.index + blankLine[0].length : latest;
  return { start, end: start, text: withLineEndsOf(source, `${blankLine || start === top ? '' : '\n'}${text}\n\n`) };
}
