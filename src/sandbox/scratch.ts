import { lstatSync, readdirSync, realpathSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { dir } from 'tmp-promise';
import { late } from '../support/system/late.ts';
import { isWithin } from '../support/system/paths.ts';
import { isRunning } from '../support/system/processes.ts';
import { UserError } from '../support/user-error.ts';
import { removeFolder } from './files.ts';

// Containers may share a temporary folder while their process ids mean different things.
const PREFIX = `hook-selftests-${late('node:crypto').hash('sha256', hostname()).slice(0, 6)}`;

/** The path of a socket holds about 100 bytes, and macOS's own temporary folder would take half of them. */
const temporaryFolder = (): string => (process.platform === 'darwin' ? '/private/tmp' : tmpdir());

export interface Scratch {
  path: string;
  remove(): void;
}

/** A private folder outside the working tree. Folders of runs that were killed are cleared on the way. */
export async function makeScratch(tree: string): Promise<Scratch> {
  const parent = [temporaryFolder(), '/tmp'].find((folder) => !isWithin(folder, tree)) ?? '/var/tmp';
  try {
    clearLeftovers(parent);
    const made = await dir({ tmpdir: realpathSync(parent), prefix: PREFIX, mode: 0o700, keep: true });
    const remove = (): void => {
      process.off('exit', remove);
      removeFolder(made.path);
    };
    process.on('exit', remove);
    return { path: made.path, remove };
  } catch (error) {
    throw new UserError(
      `Cannot make a scratch folder in the temporary folder: ${(error as NodeJS.ErrnoException).code}`,
    );
  }
}

/** tmp names a folder PREFIX-PID-RANDOM. */
function clearLeftovers(parent: string): void {
  for (const name of readdirSync(parent).filter((entry) => entry.startsWith(`${PREFIX}-`))) {
    const owner = Number(name.split('-').at(-2));
    const isOurs = lstatSync(join(parent, name), { throwIfNoEntry: false })?.uid === process.getuid?.();
    if (isOurs && owner > 0 && !isRunning(owner)) removeFolder(join(parent, name));
  }
}
