import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { addEntry, FOLDER, type Snapshot, snapshot } from '../snapshot.ts';

/** The kernel's queue holds 16,384 events, and drops the rest without a word that reaches us. */
const MOST_EVENTS = 4000;
/** Watches are counted for the whole user, whose editor needs some too. */
const MOST_FOLDERS = 10_000;

/**
 * Snapshots of a copy that cost as much as has changed, whatever its size: inotify names the paths to look at again.
 * Its events arrive only when the agent waits, so the caller names those that it has `touched` itself since then.
 */
export function watchedSnapshots(): (top: string, touched: string[]) => Snapshot {
  const watchers = new Map<string, FSWatcher>();
  let known: { top: string; signatures: Snapshot } | undefined;
  let changed: string[] = [];
  let isWatching = true;

  const forget = (folder: string): void => {
    watchers.get(folder)?.close();
    watchers.delete(folder);
  };
  const follow = (top: string, folder: string): void => {
    if (!isWatching) return;
    try {
      watchers.set(
        folder,
        watch(join(top, folder), { persistent: false }, (_, name) => changed.push(join(folder, name ?? ''))),
      );
      isWatching = watchers.size < MOST_FOLDERS;
    } catch {
      isWatching = false;
    }
  };

  const lookAtAll = (top: string): Snapshot => {
    for (const folder of watchers.keys()) forget(folder);
    const signatures = snapshot({ watched: top });
    follow(top, '.');
    for (const [name, signature] of signatures) if (signature.startsWith(FOLDER)) follow(top, name);
    if (!isWatching) for (const folder of watchers.keys()) forget(folder);
    return signatures;
  };

  const lookAgain = (top: string, before: Snapshot, names: string[]): Snapshot => {
    const signatures = new Map(before);
    const isFolder = (name: string): boolean => name === '.' || Boolean(signatures.get(name)?.startsWith(FOLDER));
    // What lies in a new folder is found by way of that folder.
    const outermost = (name: string): string => (isFolder(dirname(name)) ? name : outermost(dirname(name)));
    for (const name of new Set(names.map(outermost).sort())) {
      if (!isFolder(dirname(name))) continue;
      const below = isFolder(name) ? [...signatures.keys()].filter((path) => path.startsWith(`${name}/`)) : [];
      for (const path of [name, ...below]) {
        signatures.delete(path);
        forget(path);
      }
      addEntry(signatures, top, name, { onFolder: (folder) => follow(top, folder) });
    }
    return signatures;
  };

  return (top, touched) => {
    const names = [...changed, ...touched].filter((name) => name !== '.');
    // A watched folder that is removed reports its own name.
    const isGone = changed.includes(basename(top));
    const isSound = isWatching && names.length < MOST_EVENTS && known?.top === top && !isGone;
    changed = [];
    if (!known || !isSound) known = { top, signatures: lookAtAll(top) };
    else if (names.length > 0) known.signatures = lookAgain(top, known.signatures, names);
    return known.signatures;
  };
}
