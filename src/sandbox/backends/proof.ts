import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../files.ts';
import type { Worker } from '../worker.ts';

/** A folder outside the project that the user can write. The sandbox is told to show it. */
export function makeProofFolder(scratch: string): string {
  writeFiles(scratch, { 'proof/visible': '' });
  return join(scratch, 'proof');
}

const SCRIPT = `test -e "$0/visible" || exit
: >"$TMPDIR/own" && chmod 600 "$TMPDIR/own" || exit
if (: >"$0/written") 2>/dev/null || chmod 600 "$0/visible" 2>/dev/null; then echo open; else echo closed; fi`;

/** Throws unless a process in the sandbox can see that folder, cannot change it, and can change a file of its own. */
export async function prove(worker: Worker, folder: string): Promise<void> {
  const launch = {
    argv: ['/bin/sh', '-c', SCRIPT, folder],
    env: { PATH: `${process.env.PATH}:/usr/bin:/bin` },
    timeoutMs: 30_000,
  };
  const [execution] = await worker.run({ launches: [launch], layers: [], keep: false });
  const { stdout, stderr = '' } = execution ?? {};
  if (stdout === 'open\n' || existsSync(join(folder, 'written'))) throw new Error('a write outside it went through');
  if (stdout !== 'closed\n') throw new Error(stderr.trim() || 'it could not run a shell');
}
