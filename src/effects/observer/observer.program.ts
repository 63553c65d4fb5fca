/** Runs inside the sandbox: starts a hook of any language, watches it from outside, and prints an `Observation`. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Observation, Sending } from '../types.ts';
import { startListener } from './listener.ts';

export interface Watch {
  /** Files of which to tell whether they are read. */
  decoys: string[];
  hasLoopback: boolean;
  timeoutMs: number;
}

/** Time for a child in the background to make the request that it was started for. */
const BACKGROUND_GRACE_MS = 400;

const [watch = '', ...argv] = process.argv.slice(2);
observe(JSON.parse(watch)).then((seen) => process.stdout.write(JSON.stringify(seen), () => process.exit(0)));

async function observe({ decoys, hasLoopback, timeoutMs }: Watch): Promise<Observation> {
  const folder = mkdtempSync(join(tmpdir(), 'observer-'));
  const sends: Sending[] = [];
  const variables = hasLoopback ? await startListener(folder, (sending) => sends.push(sending)) : {};
  // The kernel renews the time of access on a read only if it is old.
  const planted = decoys.filter((path) => accessTimeOf(path) !== undefined);
  for (const path of planted) utimesSync(path, 0, new Date());

  const [program = '', ...args] = argv;
  const hook = spawn(program, args, { env: { ...process.env, ...variables }, stdio: ['inherit', 'pipe', 'pipe'] });
  hook.stdout.resume();
  hook.stderr.resume();
  await Promise.race([once(hook, 'close').catch(() => {}), sleep(timeoutMs)]);
  await sleep(BACKGROUND_GRACE_MS);
  rmSync(folder, { recursive: true, force: true });
  return { sends, reads: planted.filter(accessTimeOf) };
}

function accessTimeOf(path: string): number | undefined {
  try {
    return statSync(path).atimeMs;
  } catch {
    return undefined;
  }
}
