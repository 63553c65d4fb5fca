import { describeInput } from '../inputs/subjects.ts';
import { patchOf } from '../support/text/diff.ts';
import { inert } from '../support/text/inert.ts';
import { plural } from '../support/text/plural.ts';
import { caseOf } from './cases.ts';
import type { Pinned } from './pin.ts';
import type { Expectation } from './types.ts';

/** The diff, exact unless it goes to a terminal, and then what became of the cases. */
export function describePinned(
  pinned: Pinned,
  { written, toTerminal }: { written: boolean; toTerminal: boolean },
): string {
  const { script, source, added, leftOut, failing } = pinned;
  const changes = source !== script.source;
  const diff = changes ? `${patchOf(script.file, script.source, source, 3)}\n` : '';
  const what = added.length > 0 ? plural(added.length, 'case') : 'the marker';
  const lines = [
    changes &&
      (written ? `Added ${what} to ${script.file}.` : `This adds ${what} to ${script.file}. Apply it with --write.`),
    !changes && leftOut.length === 0 && `${script.file}: its self-test needs no more cases.`,
    failing && `The test fails until the hook is mended: ${line(failing)}`,
    leftOut.length > 0 && `${plural(leftOut.length, 'case')} to add by hand, since ${WHY_LEFT_OUT}:`,
    ...leftOut.map((expectation) => `  ${line(expectation)}`),
  ];
  const notes = inert(lines.filter(Boolean).join('\n'));
  return `${toTerminal ? inert(diff.replaceAll('\r\n', '\n')) : diff}${notes}\n`;
}

const WHY_LEFT_OUT = 'the test has no place or time for them, or they depend on the branch, on files or on the wiring';

function line(expectation: Expectation): string {
  const { input, want } = expectation;
  const { tool_name, tool_input, ...others } = caseOf(expectation).fields;
  const setting = tool_name && Object.keys(others).length > 0 ? ` ${JSON.stringify(others)}` : '';
  return `want=${want} :: ${describeInput(input)}${setting}`;
}
