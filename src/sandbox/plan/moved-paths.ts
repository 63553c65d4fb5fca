import { uniq } from 'es-toolkit';
import type { Plan } from '../messages.ts';

/** Where a word or a string starts, but not one that is joined to another, as in `dir + "/tmp/x"`. */
const START = /(?<=(?:^|[\s=<>(,[:]|:-)(?:f?\\?["'`])?)(?<!\+\s*f?\\?["'`])/;
/** A name in `/tmp` up to its first variable, but no `/tmp/i.test(x)`. Or `/tmp` as the first part of a joined path. */
const NAME =
  /\/tmp\/(?![gimsuy]+[.;,)](?:test|exec|\s))(?:\.?\w[\w.-]*|[${%])|(?<=join\(["'])\/tmp["'],|\/tmp["']\) \/ /;
const IN_TMP = new RegExp(`${START.source}(?:${NAME.source})`, 'g');

/**
 * A copy cannot give hooks a `/tmp` of their own, nor lie at the machine's path. So a script that spells out such a
 * path gets the sandbox's in its place. `copied` are the folders that are copied, `kept` the paths that stay.
 */
export function movedPaths(
  sources: { path?: string; source: string }[],
  copied: string[],
  kept: string[],
): Plan['moved'] {
  const isFree = (name: string): boolean => ![...copied, ...kept].some((path) => path.startsWith(name));
  const namesIn = (source: string): string[] => (source.match(IN_TMP) ?? []).filter(isFree);
  const needsChange = (source: string): boolean =>
    namesIn(source).length > 0 || copied.some((folder) => source.includes(folder));
  // Text that is not UTF-8 would not be written back as it was.
  const changed = sources.filter(({ source }) => needsChange(source) && !source.includes('\uFFFD'));
  return {
    scripts: uniq(changed.flatMap(({ path }) => path ?? [])),
    inTmp: uniq(changed.flatMap(({ source }) => namesIn(source))),
  };
}

/** Moves the paths that start with one of `names` into `tmp`. A guard's other paths, and a bare `/tmp`, stay as they are. */
export function tmpMover(names: string[], tmp: string): (text: string) => string {
  if (names.length === 0) return (text) => text;
  const isMoved = (found: string): boolean => names.some((name) => found.startsWith(name));
  return (text) => text.replace(IN_TMP, (found) => (isMoved(found) ? tmp + found.slice('/tmp'.length) : found));
}
