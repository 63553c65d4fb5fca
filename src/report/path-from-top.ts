import { posix } from 'node:path';
import type { Report } from '../result/types.ts';

/** A report's paths start at the project. CI services take them from the top of the repository. */
export function pathFromTop(file: string, { folder = '' }: Pick<Report, 'folder'>): string {
  return /^~?\//.test(file) ? file : posix.join(folder, file);
}
