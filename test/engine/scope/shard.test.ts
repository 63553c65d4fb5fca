import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shardOf } from '../../../src/engine/scope/shard.ts';

const hooksOf = (events) =>
  events.map((event, n) => ({ id: `${event}:${n}`, wiring: { event, handler: { type: 'command' } } }));
const split = (hooks, count) =>
  Array.from({ length: count }, (_, n) => [...shardOf(hooks, { index: n + 1, count })].sort());
const spread = (sizes) => Math.max(...sizes) - Math.min(...sizes);

test('shards hold each hook once, share out hooks and guards evenly, and ignore order', () => {
  const events = fc.array(fc.constantFrom('PreToolUse', 'Stop'), { maxLength: 30, size: 'max' });
  const property = fc.property(events.map(hooksOf), fc.integer({ min: 1, max: 7 }), (hooks, count) => {
    const shards = split(hooks, count);
    expect(shards.flat().sort()).toEqual(hooks.map(({ id }) => id).sort());
    expect(spread(shards.map((ids) => ids.length))).toBeLessThanOrEqual(1);
    expect(spread(shards.map((ids) => ids.filter((id) => id.startsWith('Pre')).length))).toBeLessThanOrEqual(1);
    expect(split(hooks.toReversed(), count)).toEqual(shards);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a new hook moves few others', () => {
  const hooks = hooksOf(Array(201).fill('Stop'));
  const [before, after] = [split(hooks.slice(1), 4), split(hooks, 4)];
  expect(before.flatMap((ids, n) => ids.filter((id) => !after[n].includes(id))).length).toBeLessThan(10);
});
