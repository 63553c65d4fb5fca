import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../user-error.ts';
import { isRunning } from './processes.ts';
import { causeOf } from './read.ts';

const DRAFT_NAME = /^\.(?<name>.+)\.(?<pid>\d+)-[\da-f]{8}\.draft$/;
/** No write takes this long, so an older draft is a leftover even if its process id is in use again. */
const LONGEST_WRITE_MS = 30_000;

/**
 * Replaces a file in one step, keeping its mode and any link to it: whatever happens, it holds the old text or the new.
 * Writers take turns, so `makeText` may read the file and lose nobody's change. `file` is its name in messages.
 */
export function writeWhole(path: string, file: string, makeText: () => string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const target = existsSync(path) ? realpathSync(path) : path;
    const draft = awaitTurn(target);
    try {
      writeFileSync(draft, makeText(), { flush: true });
      if (existsSync(target)) chmodSync(draft, statSync(target).mode);
      renameSync(draft, target);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (error) {
    if (!(error instanceof Error && 'errno' in error)) throw error;
    throw new UserError(`${file}: cannot be written: ${causeOf(error)}. It is unchanged.`);
  }
}

/** The empty draft doubles as the lock: the turn is ours once it is the only live one. */
function awaitTurn(target: string): string {
  const draft = join(dirname(target), `.${basename(target)}.${process.pid}-${crypto.randomUUID().slice(0, 8)}.draft`);
  for (;;) {
    writeFileSync(draft, '', { flag: 'wx' });
    if (sweepDrafts(target).every((other) => other === draft)) return draft;
    rmSync(draft, { force: true });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 + Math.random() * 45);
  }
}

/** Removes the drafts that killed writers left, and returns the live ones. */
function sweepDrafts(target: string): string[] {
  return readdirSync(dirname(target)).flatMap((entry) => {
    const { name, pid } = DRAFT_NAME.exec(entry)?.groups ?? {};
    if (name !== basename(target)) return [];
    const draft = join(dirname(target), entry);
    const stats = statSync(draft, { throwIfNoEntry: false });
    if (!stats) return [];
    if (isRunning(Number(pid)) && Math.abs(Date.now() - stats.mtimeMs) < LONGEST_WRITE_MS) return [draft];
    rmSync(draft, { force: true });
    return [];
  });
}
