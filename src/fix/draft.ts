import { chmodSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { distinct, groupBy } from '../support/lists.ts';
import { causeOf, readText } from '../support/system/read.ts';
import { realPath } from '../support/system/stat.ts';
import { writeWhole } from '../support/system/write-whole.ts';
import { patchOf } from '../support/text/diff.ts';
import { applyEdits, type Edit } from '../support/text/spans.ts';
import { UserError } from '../support/user-error.ts';
import type { Copy } from './copy.ts';
import type { Change } from './types.ts';

interface Content {
  text: string;
  mode: number;
}

/** The files that mends have changed so far, by their real paths in the working tree. */
export type Draft = ReadonlyMap<string, { before: Content; after: Content }>;

/** The changes are to the copy's files. They must not conflict. */
export function withChanges(draft: Draft, changes: Change[], copy: Copy): Draft {
  const next = new Map(draft);
  for (const ofFile of groupBy(changes, ({ path }) => realPath(path))) {
    const [{ path: inCopy, source }] = ofFile as [Change];
    const path = copy.restore(realPath(inCopy));
    const { mode } = statSync(inCopy);
    const before = draft.get(path)?.before ?? { text: copy.restore(source), mode };
    const text = copy.restore(applyEdits(source, distinct(ofFile.flatMap(({ edits }) => edits))));
    // Whoever may read it may run it.
    const runBits = ofFile.some(({ makesExecutable }) => makesExecutable) ? (mode & 0o444) >> 2 : 0;
    next.set(path, { before, after: { text, mode: mode | runBits } });
  }
  return next;
}

export function conflicts(one: Change, other: Change): boolean {
  const clash = (a: Edit, b: Edit): boolean =>
    JSON.stringify(a) !== JSON.stringify(b) && (a.start === b.start || (a.start < b.end && b.start < a.end));
  return realPath(one.path) === realPath(other.path) && one.edits.some((a) => other.edits.some((b) => clash(a, b)));
}

/** Takes the copy from one draft to another. */
export function show(copy: Copy, from: Draft, to: Draft): void {
  for (const [path, { before }] of new Map([...from, ...to])) {
    const { text, mode } = to.get(path)?.after ?? before;
    copy.write(path, text, mode);
  }
}

/** As `git apply` takes it in the project's root. */
export function diffOf(draft: Draft, root: string): string {
  const gitMode = ({ mode }: Content): string => (mode & 0o100 ? '100755' : '100644');
  const patches = [...draft].map(([path, { before, after }]) => {
    const file = relative(root, path);
    const modes = before.mode === after.mode ? '' : `old mode ${gitMode(before)}\nnew mode ${gitMode(after)}\n`;
    const lines = before.text === after.text ? '' : patchOf(file, before.text, after.text, 3);
    return `diff --git a/${file} b/${file}\n${modes}${lines}`;
  });
  return patches.sort().join('');
}

/** The mends were proved together, so none is written if any file has been edited meanwhile. */
export function save(draft: Draft, root: string): void {
  for (const [path, { before }] of draft) {
    if (readText(path) !== before.text)
      throw new UserError(
        `${relative(root, path)} has changed while its mend was tried. Nothing is written: run --fix again.`,
      );
  }
  for (const [path, { before, after }] of draft) {
    const file = relative(root, path);
    if (after.text !== before.text) writeWhole(path, file, () => after.text);
    try {
      if (after.mode !== before.mode) chmodSync(path, after.mode);
    } catch (error) {
      throw new UserError(`${file}: cannot be made executable: ${causeOf(error)}.`);
    }
  }
}
