import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { timerMs } from '../../support/system/processes.ts';
import { LIMITS } from '../limits.ts';
import type { Execution, StopCause } from '../types.ts';
import type { Started } from './start.ts';
import type { Processes } from './world.ts';

/** The client waits this long for a background child that holds the hook's stdout. */
const OUTPUT_GRACE_MS = 500;
/** Time for a detached child to make the call that it was started for. */
const BACKGROUND_GRACE_MS = 400;
const WATCHDOG_MS = 100;
const BYTES_KEPT_OF_A_FLOOD = 4096;

export type Outcome = Omit<Execution, 'written' | 'calls'>;

/** Sees a started hook to its end, within the limits. Nothing that it started is left afterwards. */
export async function supervise(hook: Started, processes: Processes, timeoutMs: number): Promise<Outcome> {
  const began = performance.now();
  let stoppedBy: StopCause | undefined;
  let timedOut = false;
  const stop = (cause: StopCause | undefined): void => {
    stoppedBy ??= cause;
    if (cause) processes.killAll(hook.pid);
  };
  const stdout = collect(hook.stdout, () => stop('output-flood'));
  const stderr = collect(hook.stderr, () => stop('output-flood'));
  const watchdog = setInterval(() => stop(processes.excess(hook.pid)), WATCHDOG_MS);
  const limit = setTimeout(() => {
    timedOut = true;
    processes.killAll(hook.pid);
  }, timerMs(timeoutMs));

  const { exitCode, cause = '' } = await hook.exited;
  clearTimeout(limit);
  const grace = setTimeout(() => [hook.stdout, hook.stderr].map((stream) => stream.destroy()), OUTPUT_GRACE_MS);
  const texts = await Promise.all([stdout, stderr]);
  clearTimeout(grace);
  const ms = performance.now() - began;

  const deadline = performance.now() + BACKGROUND_GRACE_MS;
  while (processes.anyLeft(hook.pid)) {
    if (performance.now() > deadline) processes.killAll(hook.pid);
    // An orphan that nobody reaps would be waited for without end.
    if (performance.now() > deadline + 5000) break;
    await sleep(5);
  }
  clearInterval(watchdog);
  return { exitCode, stdout: texts[0], stderr: texts[1] + cause, timedOut, ms, ...(stoppedBy && { stoppedBy }) };
}

function collect(stream: Readable, onFlood: () => void): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes <= LIMITS.outputBytes) return;
    stream.destroy();
    onFlood();
  });
  return new Promise((resolve) => {
    stream.on('error', () => {});
    stream.on('close', () =>
      resolve(Buffer.concat(chunks, bytes > LIMITS.outputBytes ? BYTES_KEPT_OF_A_FLOOD : bytes).toString()),
    );
  });
}
