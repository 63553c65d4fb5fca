import { minBy } from 'es-toolkit';
import type { Wiring } from '../../discover/types.ts';
import { modelOf, type SourceFile } from '../../source/model.ts';
import { spotAt } from '../../source/spots.ts';
import { distinct } from '../../support/lists.ts';
import { applyEdits, contains, type Edit, type Span } from '../../support/text/spans.ts';
import { codeOf } from '../code/index.ts';
import type { Code } from '../code/types.ts';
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

/** The hook's files that can be edited, the one that the finding points at first. */
export function sitesOf({ finding, hook, project }: Problem): Site[] {
  if (!hook) return [];
  const model = modelOf(hook, project);
  const { wiring } = hook;
  const sites = model.files.flatMap((file): Site | [] => {
    const code = file.path || !wiring?.handler.args ? codeOf(file) : undefined;
    if (!code) return [];
    const isHere = file.path && file.file === finding.file;
    const offset = isHere
      ? spotAt(model, { ...finding, path: file.path, column: finding.column - 1 })?.offset
      : undefined;
    const changeOf = (edits: Edit[]): Change =>
      file.path || !wiring
        ? { path: file.path, file: file.file, source: file.source, edits }
        : commandChange(wiring, edits);
    const mend: Site['mend'] = (description, edits, effect) =>
      edits.length > 0 ? [{ description, effect, change: changeOf(distinct(edits)) }] : [];
    return { file, code, offset, mend };
  });
  return sites.toSorted((a, b) => Number(b.file.file === finding.file) - Number(a.file.file === finding.file));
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

/** Those of the spans that the finding points into or just before. In a command string, all. */
export function nearest<T extends Span>({ offset }: Site, spans: T[]): T[] {
  if (offset === undefined) return spans;
  const around = spans.filter(({ start, end }) => start <= offset && offset < end);
  const found = minBy(around, ({ start, end }) => end - start) ?? minBy(spans, ({ start }) => Math.abs(start - offset));
  return found ? [found] : [];
}
