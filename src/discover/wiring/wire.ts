import { isObject } from '../../protocol/shapes.ts';
import type { Handler } from '../../protocol/types.ts';
import { disabledBy, duplicateKey } from '../../protocol/wiring/active.ts';
import { checkoutIn } from '../command/checkout.ts';
import { meantHandler } from '../command/meant.ts';
import { resolveCommand } from '../command/resolve.ts';
import type { Search } from '../search.ts';
import type { WiredHook, Wiring } from '../types.ts';
import type { Loaded } from './load.ts';
import { inItsPlugin } from './plugin-hooks.ts';
import type { Site } from './sites.ts';

const MAIN_KEY: Record<Handler['type'], string> = {
  command: 'command',
  http: 'url',
  prompt: 'prompt',
  agent: 'prompt',
  mcp_tool: 'tool',
};
const LAYERS = ['user', 'project', 'local', 'managed'] as const;

/** Every handler, with its script and with what the settings in force make of it. */
export function wireHooks(files: Loaded[], search: Search): Omit<WiredHook, 'id'>[] {
  const settings = byStrength(files);
  const lastOf = new Map<string, Wiring>();
  return files.flatMap((loaded) => {
    const { site, file } = loaded;
    const inForce = settings.filter((other) => appliesTo(other.site, site, search));
    const configured = { ...inherited(search), ...envOf(inForce) };
    const disabled = whyDisabled(loaded, inForce);
    return loaded.handlers.map(({ event, matcher, handler, path, inactive: dropped }) => {
      const plugin = inItsPlugin(loaded, event, handler, files);
      const env = { ...configured, ...plugin.env };
      const inactive = dropped ?? disabled ?? plugin.inactive;
      const isShared = site.scope === 'project' && site.layer !== 'local';
      const checkout = isShared ? checkoutIn(handler, site.projectDir) : undefined;
      const { script, ...resolved } = resolveCommand(checkout?.handler ?? handler, site, env, search);
      const { missingScript } = resolved;
      const meant = isShared && missingScript && meantHandler(handler, missingScript, site.projectDir);
      const place = file.placeOf([...path, MAIN_KEY[handler.type]]);
      const { projectDir } = site;
      const wiring: Wiring = {
        in: file,
        event,
        matcher,
        handler,
        place,
        path,
        projectDir,
        inactive,
        isDropped: dropped !== undefined && !disabled && !site.unread,
        env,
        checkout,
        meant: meant ? { ...resolveCommand(meant, site, env, search), handler: meant } : undefined,
        ...resolved,
      };
      if (!inactive) supersede(lastOf, wiring, site, search);
      return { script, wiring };
    });
  });
}

/** The settings files, each ahead of those that overrule it. */
export function byStrength(files: Loaded[]): Loaded[] {
  return LAYERS.flatMap((layer) => files.filter(({ site }) => site.layer === layer));
}

/** Of equal handlers the client runs the last. */
function supersede(lastOf: Map<string, Wiring>, wiring: Wiring, site: Site, search: Search): void {
  const { event, matcher, handler, place, in: file } = wiring;
  const isUsersOwn = search.user && site.owner === search.claudeHome;
  const origin =
    { settings: isUsersOwn ? search.root : site.owner, plugin: site.owner }[file.kind as string] ?? site.path;
  const key = JSON.stringify([event, matcher || '*', file.kind, duplicateKey(handler, origin)]);
  const earlier = lastOf.get(key);
  if (earlier) earlier.inactive = `the client runs the same handler at ${place.file}:${place.line} in its place`;
  lastOf.set(key, wiring);
}

// A plugin that is not installed, or a dotfiles folder, is for other projects, so this one's settings say nothing about it.
function appliesTo(settings: Site, site: Site, { user, claudeHome, root }: Search): boolean {
  if (settings.owner === site.owner) return true;
  if (site.plugin) return settings.owner === claudeHome || settings.owner === root;
  if (!user || site.scope === 'package') return false;
  return settings.owner === claudeHome || (site.owner === claudeHome && settings.owner === root);
}

/** Hooks inherit the variable that tells the client where the user's set-up is. */
function inherited({ user, claudeHome }: Search): Record<string, string> {
  return user && claudeHome && process.env.CLAUDE_CONFIG_DIR ? { CLAUDE_CONFIG_DIR: claudeHome } : {};
}

function envOf(settings: Loaded[]): Record<string, string> {
  const entries = settings.flatMap(({ data }) => (isObject(data.env) ? Object.entries(data.env) : []));
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
}

function whyDisabled({ site }: Loaded, settings: Loaded[]): string | undefined {
  const switching = settings.filter(({ data }) => typeof data.disableAllHooks === 'boolean');
  const layer = disabledBy(Object.fromEntries(switching.map(({ site, data }) => [site.layer, data.disableAllHooks])));
  const culprit = switching.findLast((other) => other.site.layer === layer);
  const isManaged = site.layer === 'managed' || site.plugin?.isManaged;
  if (culprit && (!isManaged || layer === 'managed')) return `${culprit.file.file} sets disableAllHooks`;
  const policy = settings.find((other) => other.site.layer === 'managed' && other.data.allowManagedHooksOnly === true);
  return policy && !isManaged ? `${policy.file.file} sets allowManagedHooksOnly` : undefined;
}
