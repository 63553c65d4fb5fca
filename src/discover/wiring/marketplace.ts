import { dirname, resolve } from 'node:path';
import { isObject } from '../../protocol/shapes.ts';
import type { JsonObject, JsonPath } from '../../protocol/types.ts';
import { isWithin } from '../../support/system/paths.ts';
import { attempt, readText, Unreadable } from '../../support/system/read.ts';
import { isFile } from '../../support/system/stat.ts';
import type { Search } from '../search.ts';
import { hasManifest, inPlugin, type Site } from './sites.ts';

/** What a marketplace says of one plugin, and where it says so. */
export interface Entry {
  data: JsonObject;
  path: string;
  within: JsonPath;
  /** The plugin's folder, if the marketplace holds it. */
  folder?: string;
}

export const MARKETPLACE_FILE = '.claude-plugin/marketplace.json';

/** The hooks that a marketplace in the project gives to its own plugins. */
export function marketplaceSites(path: string, search: Search): Site[] {
  // Most marketplaces wire nothing, and are none of our business.
  if (!path.endsWith(`/${MARKETPLACE_FILE}`) || !attempt([], () => readText(path))?.includes('"hooks"')) return [];
  return entriesOf(path, search).flatMap((entry) => (entry.folder ? entrySite(entry, entry.folder, search.root) : []));
}

export function entriesOf(path: string, search: Search): Entry[] {
  const top = dirname(dirname(path));
  const { plugins, metadata } = readObject(path, search);
  const base = isObject(metadata) && typeof metadata.pluginRoot === 'string' ? metadata.pluginRoot : '.';
  const folderOf = ({ source }: JsonObject): string | undefined => {
    if (typeof source !== 'string') return undefined;
    const folder = resolve(top, source.startsWith('.') ? '.' : base, source);
    return isWithin(folder, top) ? folder : undefined;
  };
  return (Array.isArray(plugins) ? plugins : []).flatMap((data, index) =>
    isObject(data) ? { data, path, within: ['plugins', index], folder: folderOf(data) } : [],
  );
}

/** In an entry the client reads hooks that are written out, and passes over the name of a file. */
export function entrySite({ data, path, within }: Entry, pluginRoot: string, root: string): Site[] {
  if (!isObject(data.hooks)) return [];
  const conflicts = data.strict === false && hasManifest(pluginRoot);
  return [{ ...inPlugin(path, pluginRoot, root), kind: 'manifest', within, conflicts }];
}

/** Empty where there is no such file. One that cannot be read is also among the search's problems. */
export function readObject(path: string, { problems }: Pick<Search, 'problems'>): JsonObject {
  const text = isFile(path) ? attempt(problems, () => readText(path)) : undefined;
  try {
    const value: unknown = JSON.parse(text?.replace(/^\uFEFF/, '') ?? '{}');
    return isObject(value) ? value : {};
  } catch {
    problems.push(new Unreadable(path, 'it is not valid JSON'));
    return {};
  }
}
