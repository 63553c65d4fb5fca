import { sortBy } from 'es-toolkit';
import { describeInput } from '../inputs/subjects.ts';
import { rankOf } from '../result/severity.ts';
import type { Finding } from '../result/types.ts';
import { distinct } from '../support/lists.ts';
import { inert } from '../support/text/inert.ts';
import { plural } from '../support/text/plural.ts';
import { withoutEnd } from '../support/text/shorten.ts';

// Together these stay under the 10,000 characters past which the client cuts context.
const MOST_SHOWN = 5;
const LONGEST_LINE = 600;

/** What the plugin's hook prints, for the model to read. Nothing if there is no finding. */
export function answerFor(findings: Finding[]): string {
  if (findings.length === 0) return '';
  const gravestFirst = sortBy(findings, [({ severity }) => rankOf(severity)]);
  const shown = distinct(gravestFirst, ({ rule, file }) => `${rule} ${file}`).slice(0, MOST_SHOWN);
  const rest = findings.length - shown.length;
  const mendable = findings.filter(({ mend }) => mend).length;
  const lines = [
    `hook-selftests ran the hooks that this edit affects, and has ${plural(findings.length, 'new finding')}:`,
    ...shown.flatMap(linesOf),
    ...(rest > 0 ? [`Run hook-selftests for the other ${rest}.`] : []),
    ...(mendable > 0 ? [`hook-selftests --fix FILE can mend ${mendable}.`] : []),
  ];
  const additionalContext = lines.map(oneLine).join('\n');
  return `${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext } })}\n`;
}

function linesOf({ file, line, severity, rule, message, fix, event = '', input }: Finding): string[] {
  return [
    `${file}:${line}: ${severity} ${rule}: ${message}`,
    ...(input ? [`  input: ${describeInput({ event, fields: input })}`] : []),
    `  fix: ${fix}`,
  ];
}

/** No text of a hook's may pass for a line of ours. */
function oneLine(text: string): string {
  return withoutEnd(inert(text).replaceAll('\n', '\\n'), LONGEST_LINE);
}
