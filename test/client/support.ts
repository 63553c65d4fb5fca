import fc from 'fast-check';
import { withDir } from 'tmp-promise';
import { aroundAll, inject } from 'vitest';
import { type Client, withClient } from '../../src/client/open.ts';
import { discover } from '../../src/discover/discover.ts';

export const { binary, cases, seed } = inject('conformance');
export const FOLDERS = { project: '@PROJECT@', home: '@HOME@' };

/** This file's client, in an empty project. It returns `play`, which fails unless every step came to its end. */
export function useClient() {
  let client: Client;
  aroundAll((runTests) =>
    withDir(
      ({ path }) =>
        withClient(binary, discover({ cwd: path }), {}, (opened) => {
          client = opened;
          return runTests();
        }),
      { unsafeCleanup: true },
    ),
  );
  return async (play, files = {}, env = {}) => {
    const recording = await client.play(play, { scene: { files }, env });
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
