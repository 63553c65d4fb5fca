import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../protocol/shapes.ts';
import type { JsonObject } from '../../protocol/types.ts';
import { isWithin } from '../../support/system/paths.ts';
import { pathsIn, Unreadable } from '../../support/system/read.ts';
import { isFile, isFolder, realPath } from '../../support/system/stat.ts';
import type { Search } from '../search.ts';
import type { InstalledPlugin } from '../types.ts';
import type { Loaded } from './load.ts';
import { type Entry, entriesOf, entrySite, MARKETPLACE_FILE, readObject } from './marketplace.ts';
import { hasManifest, inPlugin, MANIFEST_FILE, markdownKind, type Site } from './sites.ts';
import { filesIn } from './user-sites.ts';

/** The marketplace that the client names for plugins which lie in `~/.claude/skills`. */
const SKILLS_FOLDER = 'skills-dir';

interface Found {
  id: string;
  folder: string;
  version?: unknown;
  entry?: Entry;
}

/** The wiring of the plugins that the client loads in this project. `settings` are in force, the strongest last. */
export function installedPluginSites(claudeHome: string, settings: Loaded[], search: Search): Site[] {
  const switches = new Map(
    settings.flatMap(({ site, data }) =>
      Object.entries(objectAt(data, 'enabledPlugins')).map(([id, value]) => [id, { value, layer: site.layer }]),
    ),
  );
  const fromMarketplaces = [...switches]
    .filter(([id, { value }]) => value === true && !id.endsWith(`@${SKILLS_FOLDER}`))
    .flatMap(([id, { layer }]) => findInstalled(id, layer === 'user' || layer === 'managed', claudeHome, search) ?? []);
  const amongSkills = pathsIn(join(claudeHome, 'skills'))
    .filter(hasManifest)
    .flatMap((folder): Found[] => {
      const { name, defaultEnabled = true } = readObject(join(folder, MANIFEST_FILE), search);
      const id = `${name}@${SKILLS_FOLDER}`;
      return (switches.get(id)?.value ?? defaultEnabled) === true ? [{ id, folder }] : [];
    });

  return [...fromMarketplaces, ...amongSkills].flatMap((found) => {
    const { id, folder } = found;
    const version = found.version ?? readObject(join(folder, MANIFEST_FILE), { problems: [] }).version;
    const plugin: InstalledPlugin = {
      id,
      version: typeof version === 'string' && version !== 'unknown' ? version : undefined,
      options: optionsOf(id, settings),
      isManaged: switches.get(id)?.layer === 'managed',
    };
    return sitesOf(found, search).map((site) => ({ ...site, plugin }));
  });
}

/** With `isEverywhere`, an install that was made for another project will do. */
function findInstalled(id: string, isEverywhere: boolean, claudeHome: string, search: Search): Found | undefined {
  const [, name, marketplace = ''] = /^(.*)@([^@]*)$/.exec(id) ?? [];
  const knownPath = join(claudeHome, 'plugins/known_marketplaces.json');
  const known = objectAt(readObject(knownPath, search), marketplace);
  const catalogue = catalogueOf(known);
  const listed =
    catalogue === undefined ? undefined : entriesOf(catalogue, search).find(({ data }) => data.name === name);
  // Without that file the client fetches its marketplaces anew, and what is installed is the best guess.
  if (!listed && isFile(knownPath)) return undefined;
  // A marketplace that is a folder of the user's is used where it lies.
  const isLocal = ['directory', 'file'].includes(String(objectAt(known, 'source').source));
  if (isLocal && listed?.folder) return { id, folder: listed.folder, entry: listed };

  const path = join(claudeHome, 'plugins/installed_plugins.json');
  const recorded = objectAt(readObject(path, search), 'plugins')[id];
  const installs = [recorded].flat().filter(isObject);
  const applies = ({ projectPath }: JsonObject): boolean =>
    typeof projectPath !== 'string' || isWithin(search.root, realPath(projectPath));
  const install = installs.find(applies) ?? (isEverywhere ? installs[0] : undefined);
  if (typeof install?.installPath !== 'string') return undefined;

  // What the entry said at the time of the install holds until the next.
  const { entryDeclarations: data, installPath: folder, version } = install;
  const hasChanged = isObject(data) && !isDeepStrictEqual(data.hooks, listed?.data.hooks);
  const within = ['plugins', id, installs.indexOf(install), 'entryDeclarations'];
  return { id, folder, version, entry: hasChanged ? { data, path, within } : listed };
}

function catalogueOf({ installLocation, source }: JsonObject): string | undefined {
  if (typeof installLocation !== 'string') return undefined;
  const file = isObject(source) && source.source === 'file' ? source.path : installLocation;
  return typeof file === 'string' && isFile(file) ? file : join(installLocation, MARKETPLACE_FILE);
}

function sitesOf({ id, folder: named, entry }: Found, search: Search): Site[] {
  const folder = realPath(named);
  if (!isFolder(folder)) {
    search.problems.push(new Unreadable(folder, `the plugin ${id} is enabled, but its folder is gone`));
    return [];
  }
  const site = (path: string, kind: Site['kind'] | undefined): Site[] =>
    kind && isFile(path) ? [{ ...inPlugin(path, folder, search.root), kind }] : [];
  const markdown = ['skills', 'agents', 'commands'].flatMap((name) => filesIn(join(folder, name), search));
  return [
    ...site(join(folder, MANIFEST_FILE), 'manifest'),
    ...site(join(folder, 'hooks/hooks.json'), 'plugin'),
    ...(entry ? entrySite(entry, folder, search.root) : []),
    ...markdown.flatMap((path) => site(path, markdownKind(path.slice(folder.length)))),
  ];
}

/** A project cannot set a plugin's options. */
function optionsOf(id: string, settings: Loaded[]): JsonObject {
  const trusted = settings.filter(({ site }) => site.layer === 'user' || site.layer === 'managed');
  return Object.assign({}, ...trusted.map(({ data }) => objectAt(data, 'pluginConfigs', id, 'options')));
}

export function objectAt(value: unknown, ...keys: string[]): JsonObject {
  const found = keys.reduce((outer, key) => (isObject(outer) ? outer[key] : undefined), value);
  return isObject(found) ? found : {};
}
