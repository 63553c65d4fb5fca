import { realpathSync } from 'node:fs';
import fc from 'fast-check';
import { dirSync } from 'tmp-promise';
import { afterAll, beforeAll, inject } from 'vitest';
import { type Client, openClient } from '../../src/client/open.ts';

export const { binary, cases, seed } = inject('conformance');
export const FOLDERS = { project: '@PROJECT@', home: '@HOME@' };

/** This file's client, in an empty project. It returns `play`, which fails unless every step came to its end. */
export function useClient() {
  const folder = dirSync({ unsafeCleanup: true, prefix: 'hst-client' });
  let client: Client;
  beforeAll(async () => {
    client = await openClient(binary, { root: realpathSync(folder.name) });
  });
  afterAll(async () => {
    await client?.close();
    folder.removeCallback();
  });
  return async (play, files = {}) => {
    const recording = await client.play(play, { scene: { files } });
    const ended = recording.takes.filter(({ messages }) => messages.some(({ type }) => type === 'result'));
    if (ended.length < play.steps.length) throw new Error(`The session broke off: ${recording.stderr}`);
    return recording;
  };
}

/** A share of this run's new cases. */
export function generate(arbitrary, share) {
  return fc.sample(arbitrary, { seed, numRuns: Math.ceil(cases * share), unbiased: true });
}

/** As many of the recorded rows as there are new cases, or all of them. */
export function someOf(rows, share) {
  const size = Math.min(rows.length, Math.ceil(cases * share));
  return fc.sample(fc.shuffledSubarray(rows, { minLength: size, maxLength: size }), { seed, numRuns: 1 })[0];
}

export function inBatches(items, size) {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

export const bash = (command) => ({ name: 'Bash', input: { command } });
export const echoing = (word, more = {}) => ({ type: 'command', command: `echo ${word}`, ...more });

/** What the hooks that ran in a take have printed. */
export function wordsIn({ messages }) {
  return messages.flatMap(({ subtype, stdout }) => (subtype === 'hook_response' && stdout.trim()) || []).sort();
}
