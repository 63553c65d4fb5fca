import { posix } from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import { withHome } from '../inputs/paths.ts';
import type { Written } from '../sandbox/types.ts';

/** By path: a text that the hook must leave in that file, or false where it must not write it. */
export type ExpectedWrites = Record<string, string | false>;

/** The texts of the files that were written at a path as a user gives it, where `*` is any part of a name. */
export function textsAt(written: Written[], path: string): string[] {
  const parts = withHome(posix.normalize(path)).split('*').map(escapeRegExp);
  const pattern = new RegExp(`^${parts.join('[^/]*')}$`);
  return written.flatMap((file) => (file.change === 'written' && pattern.test(file.path) ? (file.text ?? '') : []));
}

/** A sentence for each expected write that does not hold. */
export function unmetWrites(expected: ExpectedWrites, written: Written[]): string[] {
  return Object.entries(expected).flatMap(([path, text]) => {
    const texts = textsAt(written, path);
    if (text === false) return texts.length > 0 ? `The hook writes ${path}, and the case expects it not to.` : [];
    if (texts.length === 0) return `The hook does not write ${path}.`;
    return texts.some((one) => one.includes(text)) ? [] : `The hook writes ${path} without ${JSON.stringify(text)}.`;
  });
}
