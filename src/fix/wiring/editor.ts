import type { WiringFile } from '../../discover/types.ts';
import type { JsonPath } from '../../protocol/types.ts';
import { late } from '../../support/system/late.ts';
import { applyEdits, type Edit, lineStart, textOf } from '../../support/text/spans.ts';
import {
  indentAt,
  indentStep,
  insertion,
  lineEnd,
  nested,
  removal,
  replacement,
  separatorAt,
  startsLine,
} from '../layout.ts';
import type { Change } from '../types.ts';
import { type Entry, isYaml, type Node, treeOf } from './tree.ts';

/** The file is not written in a form that can be edited there. */
export class NotEditable extends Error {}

/** Stands for the old text in what `wrap` is given. */
export const INNER = '\0inner';

/** Makes the smallest edits to a wiring file's text, be it JSON or YAML. Paths are those of its data. */
export class WiringEditor {
  readonly #root?: Node;
  readonly #source: string;

  constructor(private readonly file: WiringFile) {
    this.#root = treeOf(file);
    this.#source = file.source;
  }

  change(...edits: Edit[]): Change {
    const { path, file, source } = this.file;
    return { path, file, source, edits };
  }

  set(path: JsonPath, value: unknown): Edit {
    const node = this.#nodeAt(path);
    const old = textOf(this.#source, node);
    if (!node.isBlock) return replacement(node, this.#spell(value, old));
    const [, header, indent] = /^(\|.*\r?\n)([ \t]+)/.exec(old) ?? [];
    if (node.items || node.entries) throw new NotEditable();
    const lines = String(value).trimEnd();
    return replacement(node, header ? header + lines.replace(/^(?=.)/gm, indent ?? '') : this.#spell(lines));
  }

  rename(path: JsonPath, name: string): Edit {
    return replacement(this.#entryAt(path).key, this.#spell(name));
  }

  /** Of a key that has others beside it. */
  remove(path: JsonPath): Edit {
    const { entries = [], isBlock } = this.#nodeAt(path.slice(0, -1));
    const entry = this.#entryAt(path);
    if (!isBlock || !startsLine(this.#source, entry.start)) return removal(entries, entry);
    return { start: lineStart(this.#source, entry.start), end: lineEnd(this.#source, entry.end), text: '' };
  }

  /** Puts a new key in front of the one at `path`. */
  addBefore(path: JsonPath, name: string, value: unknown): Edit {
    const entry = this.#entryAt(path);
    const separator = this.#nodeAt(path.slice(0, -1)).isBlock
      ? `\n${' '.repeat(entry.start - lineStart(this.#source, entry.start))}`
      : separatorAt(this.#source, entry);
    return insertion(entry.start, `${this.#spell(name)}: ${this.#spell(value)}${separator}`);
  }

  /** Repeats a member of a list, once for each edit to it. */
  repeat(path: JsonPath, variants: Edit[]): Edit {
    const item = this.#nodeAt(path);
    const lead = this.#source.slice(lineStart(this.#source, item.start), item.start);
    const separator = this.#nodeAt(path.slice(0, -1)).isBlock ? `\n${lead}` : separatorAt(this.#source, item);
    const copies = variants.map(({ start, end, text }) =>
      applyEdits(textOf(this.#source, item), [{ start: start - item.start, end: end - item.start, text }]),
    );
    return replacement(item, copies.join(separator));
  }

  /** Puts the value into `outer`, in the place of `INNER`. */
  wrap(path: JsonPath, outer: unknown): Edit {
    const node = this.#nodeAt(path);
    if (node.isBlock) throw new NotEditable();
    const old = textOf(this.#source, node);
    const mark = JSON.stringify(INNER);
    if (!old.includes('\n'))
      return replacement(
        node,
        inOneLine(outer).replace(mark, () => old),
      );
    const frame = JSON.stringify(outer, null, indentStep(this.#source));
    const deeper = indentAt(frame, frame.indexOf(mark));
    const framed = frame.replaceAll('\n', `\n${indentAt(this.#source, node.start)}`);
    return replacement(
      node,
      framed.replace(mark, () => old.replace(/\n(?=.)/g, `\n${deeper}`)),
    );
  }

  /** Moves keys that stand together into an object of their own. */
  nest(paths: JsonPath[], name: string, inList = false): Edit {
    const entries = paths.map((path) => this.#entryAt(path)).sort((a, b) => a.start - b.start);
    const { entries: all = [], isBlock } = this.#nodeAt(paths[0]?.slice(0, -1) ?? []);
    const span = { start: entries[0]?.start ?? 0, end: entries.at(-1)?.end ?? 0 };
    const isTogether = all.filter(({ start }) => span.start <= start && start < span.end).length === entries.length;
    if (!isTogether || isBlock) throw new NotEditable();
    return nested(this.#source, span, `${this.#spell(name)}: ${inList ? '[{' : '{'}`, inList ? '}]' : '}');
  }

  /** Puts what stands at `inner` in the place of what holds it. */
  lift(path: JsonPath, inner: JsonPath): Edit {
    const [node, part] = [this.#nodeAt(path), this.#nodeAt(inner)];
    if (node.isBlock) throw new NotEditable();
    const [from, to] = [indentAt(this.#source, part.start), indentAt(this.#source, node.start)];
    return replacement(node, textOf(this.#source, part).replaceAll(`\n${from}`, `\n${to}`));
  }

  #spell(value: unknown, old = ''): string {
    const isText = typeof value === 'string' && !value.includes('\n');
    if (!isYaml(this.file) || !isText || (old.startsWith('"') && !value.includes('"'))) return inOneLine(value);
    // Between brackets a comma or a bracket would end a plain text.
    const isPlain = !old.startsWith("'") && !/[,[\]{}]/.test(value);
    const options = { lineWidth: 0, singleQuote: true, defaultStringType: isPlain ? 'PLAIN' : 'QUOTE_SINGLE' } as const;
    return late('yaml').stringify(value, options).trimEnd();
  }

  #nodeAt(path: JsonPath): Node {
    let node = this.#root;
    for (const step of [...(this.file.within ?? []), ...path])
      node = node?.items?.[Number(step)] ?? node?.entries?.findLast(({ name }) => name === step)?.value;
    if (!node) throw new NotEditable();
    return node;
  }

  #entryAt(path: JsonPath): Entry {
    const entry = this.#nodeAt(path.slice(0, -1)).entries?.findLast(({ name }) => name === path.at(-1));
    if (!entry) throw new NotEditable();
    return entry;
  }
}

function inOneLine(value: unknown): string {
  return JSON.stringify(value, null, 1)
    .replace(/\[\n */g, '[')
    .replace(/\n *\]/g, ']')
    .replace(/\n */g, ' ');
}
