import { hash } from 'node:crypto';
import { sortBy } from 'es-toolkit';
import type { Hook } from '../../discover/types.ts';
import { factsOf } from '../../protocol/events.ts';

/**
 * The ids of the hooks in shard `index` of `count`, counted from 1. Each hook goes to the shard that its id likes best
 * among those with room, so that shards differ by one hook at most and a new hook moves few others.
 */
export function shardOf(hooks: Hook[], { index, count }: { index: number; count: number }): Set<string> {
  const mine = new Set<string>();
  let dealt = 0;
  // A guard takes many times as long as another hook, so guards are shared out by themselves.
  for (const group of [hooks.filter(mayGuard), hooks.filter((hook) => !mayGuard(hook))]) {
    const room = new Map<number, number>();
    for (const end = dealt + group.length; dealt < end; dealt++)
      room.set(dealt % count, (room.get(dealt % count) ?? 0) + 1);
    for (const { id } of byLiking(group, (hook) => hook.id)) {
      const [shard = 0] = byLiking([...room.keys()], (each) => `${id} ${each}`);
      const left = (room.get(shard) ?? 0) - 1;
      if (left > 0) room.set(shard, left);
      else room.delete(shard);
      if (shard === index - 1) mine.add(id);
    }
  }
  return mine;
}

function mayGuard({ wiring }: Hook): boolean {
  if (!wiring) return true;
  const { hasTool = false, refusal } = factsOf(wiring.event);
  return hasTool && refusal === 'block' && wiring.handler.type === 'command' && !wiring.inactive;
}

function byLiking<T>(items: T[], keyOf: (item: T) => string): T[] {
  const hashed = items.map((item) => ({ item, digest: hash('sha256', keyOf(item)) }));
  return sortBy(hashed, ['digest']).map(({ item }) => item);
}
