import { isWithin } from '../../support/system/paths.ts';
import { attempt, Unreadable } from '../../support/system/read.ts';
import { isFolder } from '../../support/system/stat.ts';
import { isFixture } from '../samples.ts';
import { isWanted, type Search } from '../search.ts';
import type { Script, WiredHook } from '../types.ts';
import { namedSite } from '../wiring/sites.ts';
import { isClosed } from './closed.ts';
import { hasScriptExtension } from './language.ts';
import { mayBeMarked } from './marked.ts';
import { readScript } from './script.ts';

const NEAR_HOOKS = /\/(\.?claude|hooks|bin)\//;

/** The marked and the named scripts that no handler runs. */
export function unwiredScripts(
  files: string[],
  wired: Omit<WiredHook, 'id'>[],
  skipped: string[],
  search: Search,
): Script[] {
  const marked = files
    .filter((path) => isWanted(path, search) && mentionsMarker(path, search))
    .filter((path) => !isFixture(path, search) && !skipped.some((folder) => isWithin(path, folder)))
    .flatMap((path) => attempt(search.problems, () => readScript(path, search.root, search)) ?? [])
    .filter(
      ({ path, via, markerLine }) =>
        markerLine !== undefined && (isWithin(path, search.root) || isLinkedHook(via ?? path, search)),
    );
  const shims = new Set(wired.flatMap(({ wiring }) => wiring.started.map(({ script }) => script.path)));
  const named = search.targets
    .filter((path) => !isFolder(path) && !namedSite(path, search.root))
    .flatMap((path) => attempt(search.problems, () => namedScript(path, search)) ?? [])
    .filter(({ path }) => !shims.has(path));
  const byPath = new Map([...marked, ...named].map((script) => [script.path, script]));
  for (const { script } of wired) byPath.delete(script?.path ?? '');
  return [...byPath.values()];
}

function isLinkedHook(link: string, search: Search): boolean {
  return (NEAR_HOOKS.test(link) || search.user) && !isClosed(link, search);
}

function mentionsMarker(path: string, search: Search): boolean {
  const isNearHooks = NEAR_HOOKS.test(path);
  if (isNearHooks && isClosed(path, search)) return false;
  // A closed or huge file elsewhere in a repository is most likely no hook, and not worth a line in every report.
  return attempt(isNearHooks ? search.problems : [], () => mayBeMarked(path)) ?? false;
}

function namedScript(path: string, search: Search): Script {
  const script = readScript(path, search.root, search);
  const isScript = script.executable || hasScriptExtension(path) || script.markerLine || script.source.startsWith('#!');
  if (!isScript || (script.source === '' && !script.executable))
    throw new Unreadable(path, 'neither a script nor a wiring file');
  return script;
}
