import { readFileSync } from 'node:fs';
import type { Script } from '../discover/types.ts';
import { writeWhole } from '../support/system/write-whole.ts';
import { UserError } from '../support/user-error.ts';

/** Replaces the script, if its bytes are still those that the test was worked out for. */
export function writeScript({ path, file, source: before }: Script, source: string): void {
  writeWhole(path, file, () => {
    const bytes = readFileSync(path);
    if (bytes.equals(Buffer.from(before))) return source;
    const cause = bytes.toString() === before ? 'is not UTF-8' : 'was edited while its test was worked out';
    throw new UserError(`${file} ${cause}. It is left as it is.`);
  });
}
