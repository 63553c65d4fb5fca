import { skippedLine } from '../discover/nothing-found.ts';
import type { Hook, Project } from '../discover/types.ts';
import { handlerLabel } from '../protocol/answer/wording.ts';
import { notRun } from '../result/hooks.ts';
import { plural } from '../support/text/plural.ts';
import { withoutEnd } from '../support/text/shorten.ts';
import { table } from '../support/text/table.ts';
import { jsonText } from './json-text.ts';
import type { Paint } from './text/paint.ts';

const LONGEST_CELL = 50;

export const USERS_LEFT_OUT = 'Your own hooks and installed plugins were left out. Add --user for those.';

/** A report's fields for each hook, with no run and no finding. */
export function listJson({ hooks, problems, skipped }: Project): string {
  const entries = hooks.map((hook) => ({ ...notRun(hook, 'list runs nothing'), inactive: hook.wiring?.inactive }));
  return jsonText({ version: 1, command: 'list', hooks: entries, findings: [], problems, skipped });
}

/** A table of hooks for each wiring file, then the scripts that nothing wires. */
export function listText({ hooks, wiringFiles, problems, skipped }: Project, paint: Paint, user = false): string {
  const rowsByFile = new Map<string | undefined, Hook[]>([
    ...wiringFiles.map(({ file }): [string, Hook[]] => [file, []]),
    [undefined, []],
  ]);
  for (const hook of hooks) rowsByFile.get(hook.wiring?.in.file)?.push(hook);
  const voided = new Map(
    wiringFiles.map(({ file, faults }) => [file, faults.find(({ voids }) => voids === 'file')?.cause]),
  );
  const sections = [...rowsByFile].flatMap(([file, own]) => {
    const cause = file && voided.get(file);
    if (own.length === 0 && !cause) return [];
    const plugin = own[0]?.wiring?.in.plugin;
    const shared = own.some(({ wiring }) => wiring?.in.plugin !== plugin);
    const heading =
      paint(plugin && !shared ? `${plugin}: ${file}` : (file ?? 'Not wired'), 'bold') +
      (cause ? paint(`  ignored by the client: ${cause}`, 'red') : '');
    return `${heading}\n${table(own.map((hook) => rowOf(hook, Boolean(cause))))}`.trimEnd();
  });
  const remarks = [...problems.map(({ file, cause }) => `${file}: ${cause}`), ...skipped.map(skippedLine)];
  const tested = new Set(hooks.flatMap(({ script }) => (script?.markerLine === undefined ? [] : script.path)));
  const summary = `${plural(hooks.length, 'hook')}, ${plural(tested.size, 'script')} with a self-test.`;
  return `${[...sections, [...remarks.map((line) => paint(line, 'yellow')), ...(user ? [] : [paint(USERS_LEFT_OUT, 'dim')]), summary].join('\n')].join('\n\n')}\n`;
}

function rowOf({ id, script, wiring }: Hook, isVoided: boolean): string[] {
  const test = script?.markerLine === undefined ? 'no self-test' : 'self-test';
  if (!wiring) return [id, test];
  const { place, matcher, handler, inactive, missingScript, outsideScript } = wiring;
  const remarks = [
    !script &&
      (handler.type === 'command' ? '' : `${handler.type}: `) + withoutEnd(handlerLabel(handler), LONGEST_CELL),
    missingScript && 'script missing',
    outsideScript && 'script outside the project',
    inactive && !isVoided && `inactive: ${inactive}`,
  ];
  const filter = [matcher, handler.if && `if ${handler.if}`].filter(Boolean).join(' ');
  return [
    `line ${place.line}`,
    id,
    script ? test : '',
    withoutEnd(filter, LONGEST_CELL),
    remarks.filter(Boolean).join('; '),
  ];
}
