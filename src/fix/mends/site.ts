import { minBy } from 'es-toolkit';
import type { Wiring } from '../../discover/types.ts';
import { commandAt, modelOf, type SourceFile } from '../../source/model.ts';
import type { Outline } from '../../source/outline.ts';
import { spotAt } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import { quote } from '../../support/shell/quote.ts';
import { simpleCommands } from '../../support/shell/walk.ts';
import { staticValue } from '../../support/shell/words.ts';
import { applyEdits, contains, type Edit, type Span } from '../../support/text/spans.ts';
import { codeOf } from '../code/index.ts';
import { spanOf } from '../code/shell.ts';
import type { Code } from '../code/types.ts';
import { replacement } from '../layout.ts';
import type { Change, Mend, Problem } from '../types.ts';
import { WiringEditor } from '../wiring/editor.ts';

/** The code that a finding is about: a script, or the command string. */
export interface Site {
  file: SourceFile;
  code: Code;
  /** Undefined in a command string, whose findings all point at its start. */
  offset?: number;
  /** No mend where there is no edit. */
  mend(description: string, edits: Edit[], effect?: Mend['effect']): Mend[];
}

/** The hook's code that can be edited, that of the file which the finding points at first. */
export function sitesOf({ finding, hook, project }: Problem): Site[] {
  if (!hook) return [];
  const model = modelOf(hook, project);
  const { wiring } = hook;
  const sites = model.files.flatMap((file) => {
    if (!file.path) return wiring && !wiring.handler.args ? commandSites(file, wiring) : [];
    const at = { ...finding, path: file.path, column: finding.column - 1 };
    const offset = file.file === finding.file ? spotAt(model, at)?.offset : undefined;
    return siteOf(file, (edits) => changeTo(file, edits), offset);
  });
  return sites.toSorted((a, b) => Number(b.file.file === finding.file) - Number(a.file.file === finding.file));
}

/** Only those of the first file. A command string may hold several. */
export function nearestSites(problem: Problem): Site[] {
  const sites = sitesOf(problem);
  return sites.filter(({ file }) => file.file === sites[0]?.file.file);
}

/** Each script that the string gives to `bash -c`, and then the string itself. */
function commandSites(file: SourceFile, wiring: Wiring): Site[] {
  const inner = simpleCommands(file.source).flatMap(({ name, args: [option, word] }) => {
    const isShell = /(^|\/)(ba|z)?sh$/.test(name?.value ?? '') && /^-[a-z]*c$/.test(option?.text ?? '');
    const script = isShell && word && staticValue(word);
    if (!script) return [];
    return siteOf(commandAt(wiring.place, script), (edits) =>
      commandChange(wiring, [replacement(spanOf(word), quote(applyEdits(script, edits)))]),
    );
  });
  return [...inner, ...siteOf(file, (edits) => commandChange(wiring, edits))];
}

function siteOf(file: SourceFile, changeOf: (edits: Edit[]) => Change, offset?: number): Site[] {
  const code = codeOf(file);
  const mend: Site['mend'] = (description, edits, effect) =>
    edits.length > 0 ? [{ description, effect, change: changeOf(distinct(edits)) }] : [];
  return code ? [{ file, code, offset, mend }] : [];
}

export function changeTo({ path, file, source }: Omit<Change, 'edits'>, edits: Edit[]): Change {
  return { path, file, source, edits };
}

/** Edits to the text of a command string, as a change to the file that holds it. */
export function commandChange({ in: file, path, handler }: Wiring, edits: Edit[]): Change {
  const editor = new WiringEditor(file);
  return editor.change(editor.set([...path, 'command'], applyEdits(handler.command ?? '', edits)));
}

/** The innermost list of statements around a span. */
export function blockOf({ code }: Site, span: Span): Span | undefined {
  return minBy(
    code.blocks.filter((block) => contains(block, span)),
    ({ start, end }) => end - start,
  );
}

/** The exits that follow a statement in its own block. */
export function exitsAfter(site: Site, span: Span): Outline['exits'] {
  const exits = site.file.outline?.exits ?? [];
  return exits.filter((exit) => exit.start > span.start && blockOf(site, exit) === blockOf(site, span));
}

/** Those of the spans that the finding points into or just before. In a command string, all. */
export function nearest<T extends Span>({ offset }: Site, spans: T[]): T[] {
  if (offset === undefined) return spans;
  const around = spans.filter(({ start, end }) => start <= offset && offset < end);
  const found = minBy(around, ({ start, end }) => end - start) ?? minBy(spans, ({ start }) => Math.abs(start - offset));
  return found ? [found] : [];
}
