import { existsSync, readFileSync } from 'node:fs';
import { writeWhole } from '../support/system/write-whole.ts';
import { UserError } from '../support/user-error.ts';
import type { Pinned } from './types.ts';

/** Replaces the file, if its bytes are still those that the test was worked out for. */
export function writePinned({ path, file, before = '', source }: Pinned): void {
  writeWhole(path, file, () => {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.of();
    if (bytes.equals(Buffer.from(before))) return source;
    const cause = bytes.toString() === before ? 'is not UTF-8' : 'was edited while its test was worked out';
    throw new UserError(`${file} ${cause}. It is left as it is.`);
  });
}
