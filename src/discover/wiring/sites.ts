import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { JsonPath } from '../../protocol/types.ts';
import type { Switches } from '../../protocol/wiring/active.ts';
import type { WiringKind } from '../../protocol/wiring/load.ts';
import { isWithin, upwards } from '../../support/system/paths.ts';
import { hasOwnHooks } from '../root.ts';
import type { InstalledPlugin } from '../types.ts';

/** A place that the client may read hooks from. */
export interface Site {
  path: string;
  kind: WiringKind;
  /** `project`: it is used where it lies. `user`: it is, or becomes, part of ~/.claude. `package`: it gets installed. */
  scope: 'project' | 'user' | 'package';
  /** The project, plugin or folder that it belongs to. */
  owner: string;
  projectDir: string;
  layer?: keyof Switches;
  pluginRoot?: string;
  plugin?: InstalledPlugin;
  /** For a marketplace's entry, where it stands in the file. */
  within?: JsonPath;
  /** The entry says that it alone describes the plugin, which has a manifest too. */
  conflicts?: boolean;
  /** The folder that `~/.claude` may stand for. */
  claudeFolder?: string;
  /** Other programs use this name too, so it counts only if it has hooks of Claude Code. */
  unsure?: boolean;
  /** People put hooks here, but the client does not read them. */
  unread?: boolean;
}

export const MANIFEST_FILE = '.claude-plugin/plugin.json';

const DOTFILES_FOLDER = /^(dot[-_]?|_)?claude([-_]?code)?$/i;
const OTHER_AGENTS_FOLDER = /\/\.(?!claude\/|agents\/)[^/]+\/skills\//;
const OTHER_AGENTS = ['gemini-extension.json', '.codex-plugin', '.cursor-plugin'];

/** What a file of the project is, going by its name and by what lies around it. */
export function siteOf(path: string, root: string): Site | undefined {
  if (path.endsWith('.md')) return markdownSite(path, root);
  if (!/\/(settings(\.local)?|plugin|hooks)\.json$/.test(path)) return undefined;
  const folder = dirname(path);
  const name = `${basename(folder)}/${basename(path)}`;
  if (name === '.claude/settings.json') return { ...inProject(path, folder), kind: 'settings', layer: 'project' };
  if (name === '.claude/settings.local.json') return { ...inProject(path, folder), kind: 'settings', layer: 'local' };
  if (name === '.claude-plugin/plugin.json') return { ...inPlugin(path, dirname(folder), root), kind: 'manifest' };
  if (name === 'hooks/hooks.json' && isPlugin(dirname(folder))) {
    return { ...inPlugin(path, dirname(folder), root), kind: 'plugin', unsure: !hasManifest(dirname(folder)) };
  }
  const [, claudeFolder] = /^(.*\/\.claude)(\/hooks)?\/hooks\.json$/.exec(path) ?? [];
  if (claudeFolder) return { ...inProject(path, claudeFolder), kind: 'plugin', unsure: true, unread: true };
  if (basename(path) !== 'settings.json' || !isDotfiles(folder, root)) return undefined;
  const unsure = !DOTFILES_FOLDER.test(basename(folder));
  return { ...inClaudeHome(path, folder, root), kind: 'settings', layer: 'user', unsure };
}

/** A wiring file that the user named, wherever it lies. */
export function namedSite(path: string, root: string): Site | undefined {
  const known = siteOf(path, root);
  if (known) return { ...known, unsure: false };
  const kind = path.endsWith('.json') ? 'settings' : path.endsWith('.md') && 'command';
  return kind ? { path, kind, scope: 'package', owner: dirname(path), projectDir: root } : undefined;
}

export function inClaudeHome(path: string, claudeFolder: string, root: string): Omit<Site, 'kind'> {
  return { path, scope: 'user', owner: claudeFolder, projectDir: root, claudeFolder };
}

/** By its path below `.claude` or below a plugin's root. */
export function markdownKind(inner: string): 'skill' | 'agent' | 'command' | undefined {
  if (inner.endsWith('/SKILL.md')) return 'skill';
  if (!inner.endsWith('.md')) return undefined;
  if (inner.startsWith('/agents/')) return 'agent';
  return inner.startsWith('/commands/') ? 'command' : undefined;
}

function markdownSite(path: string, root: string): Site | undefined {
  const isSkill = path.endsWith('/SKILL.md');
  if (!isSkill && !/\/(agents|commands)\//.test(path)) return undefined;
  if (OTHER_AGENTS_FOLDER.test(path.slice(root.length))) return undefined;
  for (const folder of upwards(dirname(path)).filter((above) => isWithin(above, root))) {
    const kind = markdownKind(path.slice(folder.length));
    if (!kind) continue;
    if (basename(folder) === '.claude') {
      const isOwn = hasOwnHooks(dirname(folder));
      return { ...inProject(path, folder), kind, ...(!isOwn && dirname(folder) !== root && { scope: 'package' }) };
    }
    if (hasManifest(folder)) return { ...inPlugin(path, folder, root), kind };
    if (folder !== root && isDotfiles(folder, root)) return { ...inClaudeHome(path, folder, root), kind };
    if (folder === root && (isSkill || existsSync(join(root, 'settings.json')))) {
      return { path, kind, scope: 'package', owner: dirname(path), projectDir: root, claudeFolder: root };
    }
  }
  return undefined;
}

function inProject(path: string, claudeFolder: string): Omit<Site, 'kind'> {
  return { path, scope: 'project', owner: dirname(claudeFolder), projectDir: dirname(claudeFolder), claudeFolder };
}

export function inPlugin(path: string, pluginRoot: string, root: string): Omit<Site, 'kind'> {
  return { path, scope: 'package', owner: pluginRoot, projectDir: root, pluginRoot };
}

export function hasManifest(folder: string): boolean {
  return existsSync(join(folder, MANIFEST_FILE));
}

function isPlugin(folder: string): boolean {
  if (hasManifest(folder)) return true;
  return !basename(folder).startsWith('.') && !OTHER_AGENTS.some((name) => existsSync(join(folder, name)));
}

function isDotfiles(folder: string, root: string): boolean {
  return folder === root || DOTFILES_FOLDER.test(basename(folder));
}
