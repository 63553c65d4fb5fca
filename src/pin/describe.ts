import { omit } from 'es-toolkit';
import { withShortPaths } from '../inputs/paths.ts';
import { describeInput } from '../inputs/subjects.ts';
import { patchOf } from '../support/text/diff.ts';
import { inert } from '../support/text/inert.ts';
import { plural } from '../support/text/plural.ts';
import { withoutEnd } from '../support/text/shorten.ts';
import { ownFields } from './payloads.ts';
import type { Expectation, Pinned } from './types.ts';

/** The diff, exact unless it goes to a terminal, and then what became of the cases. */
export function describePinned(
  pinned: Pinned,
  { written, toTerminal }: { written: boolean; toTerminal: boolean },
): string {
  const { file, before, source, added, leftOut, failing } = pinned;
  const changes = source !== before;
  const diff = changes ? `${patchOf(file, before, source, 3)}\n` : '';
  const [done, planned] =
    added > 0
      ? [`Added ${plural(added, 'case')} to`, `adds ${plural(added, 'case')} to`]
      : ['Updated the test of', 'updates the test of'];
  const lines = [
    ...pinned.notes,
    changes && (written ? `${done} ${file}.` : `This ${planned} ${file}. Apply it with --write.`),
    !changes && leftOut.length === 0 && `${file} needs no more cases.`,
    failing && `The test fails until the hook is mended: ${line(failing)}`,
    leftOut.length > 0 && `${plural(leftOut.length, 'case')} to add by hand, since ${WHY_LEFT_OUT}:`,
    ...leftOut.map((expectation) => `  ${line(expectation)}`),
  ];
  const notes = inert(lines.filter(Boolean).join('\n'));
  return `${toTerminal ? inert(diff.replaceAll('\r\n', '\n')) : diff}${notes}\n`;
}

const WHY_LEFT_OUT = 'the test has no place or time for them, or cannot set up what they depend on';
const LONGEST_SETTING = 200;

function line({ input, want, checks }: Expectation): string {
  const { fields, scene, before } = input;
  const others = fields.tool_name ? omit(ownFields(input), ['tool_name', 'tool_input', 'tool_response']) : {};
  const setting = JSON.stringify({ ...others, ...scene, before: before?.length });
  const parts = [
    `want=${want} :: ${describeInput(input)}`,
    setting !== '{}' && withoutEnd(setting, LONGEST_SETTING),
    ...checks.map(({ kind, name, holds }) => `(${holds ? '' : 'never '}${kind} ${name || 'anything'})`),
  ];
  return withShortPaths(parts.filter(Boolean).join(' '));
}
