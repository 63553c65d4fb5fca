import { dirname, resolve } from 'node:path';
import { EVENT_NAMES } from '../../protocol/events.ts';
import { isObject } from '../../protocol/shapes.ts';
import type { JsonObject, JsonPath } from '../../protocol/types.ts';
import { loadWiring, type WiredHandler } from '../../protocol/wiring/load.ts';
import { displayName, isWithin } from '../../support/system/paths.ts';
import { attempt, readText, Unreadable } from '../../support/system/read.ts';
import { isFile, realPath } from '../../support/system/stat.ts';
import { placesIn } from '../../support/text/place.ts';
import { isClosed } from '../scripts/closed.ts';
import type { Search } from '../search.ts';
import type { WiringFile } from '../types.ts';
import { type Document, jsonDocument, MAX_NESTING, nestsTooDeep, partOf } from './document.ts';
import { frontmatterDocument, hookFrontmatter } from './frontmatter.ts';
import type { Site } from './sites.ts';
import { faultOfWhole, hiddenKeys } from './text-faults.ts';

const NAMES_AN_EVENT = new RegExp(`"(${EVENT_NAMES.join('|')})"\\s*:|CLAUDE_PLUGIN_ROOT`);

export interface Loaded {
  site: Site;
  file: WiringFile;
  handlers: WiredHandler[];
  /** Empty where the client ignores the file. */
  data: JsonObject;
}

/** Reads each site once, and the files that manifests name. Sites without hooks to speak of are left out. */
export function loadSites(sites: Site[], search: Search): Loaded[] {
  const seen = new Set<string>();
  const load = (site: Site): Loaded[] => {
    const key = [realPath(site.path), ...(site.within ?? [])].join('\0');
    if (seen.has(key)) return [];
    seen.add(key);
    const loaded = attempt(search.problems, () => loadSite(site, search));
    return loaded ? [loaded, ...namedFiles(loaded).flatMap(load)] : [];
  };
  return sites.toSorted((a, b) => rank(a) - rank(b)).flatMap(load);
}

// A file may be reached in two ways, through a link or a manifest. The surer way counts.
function rank({ kind, scope, unread }: Site): number {
  if (unread) return 3;
  if (scope !== 'package') return kind === 'settings' ? 0 : 1;
  return 2;
}

function loadSite(site: Site, search: Search): Loaded | undefined {
  const { path, kind, within } = site;
  if (isClosed(path, search)) {
    throw new Unreadable(path, 'it links into ~/.claude, which is read only with --user');
  }
  const source = readText(path);
  const document = documentOf(site, source);
  if (!document) return undefined;
  const name = displayName(path, search.root, search.home);
  const placeAt = placesIn({ file: name, source });
  const placeOf: WiringFile['placeOf'] = (at, part = 'value') => placeAt(document.offsetOf(at, part));
  const loaded = loadWiring(document.value, kind);
  const whole = faultOfWhole(site, source, document);
  const faults = [
    ...(whole ? [whole] : hiddenKeys(document)).map(({ offset, ...fault }) => ({ ...fault, place: placeAt(offset) })),
    ...(whole ? [] : loaded.faults).map((fault) => ({ ...fault, place: placeOf(fault.path, 'key') })),
  ];
  // The client gives the hooks of a skill outside any plugin the skill's own folder.
  const pluginRoot = site.pluginRoot ?? (kind === 'skill' ? dirname(path) : undefined);
  const data = document.value;
  const plugin = site.plugin && [site.plugin.id, site.plugin.version].filter(Boolean).join(' ');
  const ignored = whole && { inactive: `the client ignores these hooks: ${whole.cause}` };
  return {
    site: { ...site, pluginRoot },
    file: {
      path,
      file: name,
      kind: kind === 'manifest' ? 'plugin' : kind,
      source,
      pluginRoot,
      plugin,
      within,
      data,
      faults,
      placeOf,
    },
    handlers: loaded.handlers.map((wired) => ({ ...wired, ...ignored })),
    data: !whole && !loaded.voided && isObject(data) ? data : {},
  };
}

function documentOf({ path, kind, unsure, within }: Site, source: string): Document | undefined {
  const isJson = kind === 'settings' || kind === 'plugin' || kind === 'manifest';
  const text = isJson ? source : hookFrontmatter(source);
  if (text === undefined || (unsure && !NAMES_AN_EVENT.test(text))) return undefined;
  if (nestsTooDeep(text)) throw new Unreadable(path, `nested deeper than the limit of ${MAX_NESTING} levels`);
  if (within) return partOf(jsonDocument(text), within);
  return isJson ? jsonDocument(text) : frontmatterDocument(text);
}

/** The files of hooks that a plugin's manifest names. One that is not there becomes a fault of the manifest. */
function namedFiles({ site, file, data }: Loaded): Site[] {
  if (site.kind !== 'manifest') return [];
  return [data.hooks].flat().flatMap((name, index): Site[] => {
    if (typeof name !== 'string') return [];
    const path = resolve(site.owner, name);
    if (isFile(path) && isWithin(path, site.owner)) return [{ ...site, path, kind: 'plugin' }];
    const at: JsonPath = Array.isArray(data.hooks) ? ['hooks', index] : ['hooks'];
    const cause = `${JSON.stringify(name)} is not a file of this plugin`;
    const fix = "Give the path from the plugin's root, the folder that holds .claude-plugin.";
    file.faults.push({ kind: 'invalid', path: at, cause, fix, voids: 'group', place: file.placeOf(at) });
    return [];
  });
}
