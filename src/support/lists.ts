import { uniqBy } from 'es-toolkit';

/** The first of each list, then the second of each, and so on. */
export function interleave<T>(lists: T[][]): T[] {
  return lists
    .flatMap((list) => list.map((item, round) => ({ item, round })))
    .sort((one, other) => one.round - other.round)
    .map(({ item }) => item);
}

/** The first item with each key. */
export function distinct<T>(items: T[], keyOf: (item: T) => unknown = (item) => JSON.stringify(item)): T[] {
  return uniqBy(items, (item) => keyOf(item));
}

/** At most `count` items, from all over the list. */
export function spread<T>(items: T[], count: number): T[] {
  const step = Math.max(1, items.length / count);
  return items.filter((_, index) => Math.floor(index / step) > Math.floor((index - 1) / step));
}

/** The items with each key, in the order in which the keys first occur. */
export function groupBy<T>(items: T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(item);
  }
  return [...groups.values()];
}
