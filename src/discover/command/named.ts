import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { isWithin } from '../../support/system/paths.ts';
import { isFile } from '../../support/system/stat.ts';
import { hasScriptExtension } from '../scripts/language.ts';
import { isReadable, type Search } from '../search.ts';
import { hasManifest, type Site } from '../wiring/sites.ts';
import type { Call } from './calls.ts';

export const BUILT_IN =
  /^([.:[]|break|case|cd|command|continue|echo|eval|exec|exit|export|false|local|printf|pwd|read|return|set|shift|source|test|trap|true|type|umask|unset|wait)$/;
const SYSTEM = /^\/(usr|bin|sbin|opt|nix|snap)\//;
const DEPENDENCY = /\/(node_modules|\.?venv)\//;

/** A script as a call names it. It may not exist. */
export interface Named {
  call: Call;
  path: string;
  direct: boolean;
}

/** The script that a call runs, if it runs one and not an installed program. */
export function namedBy(call: Call, site: Site, search: Search): Named | undefined {
  const word = call.words[call.target];
  if (word === '-m') return pythonModule(call);
  if (!word || call.as === 'inline' || /^[a-z]+:\/*\w|^\/dev\//.test(word)) return undefined;
  const direct = call.as === 'program';
  if (!word.includes('/') && (direct || isSourced(call))) return inBinFolder(word, call, site, search);
  if (!isAbsolute(word) && (call.moved || !call.cwd)) return undefined;
  const path = resolve(call.cwd ?? '/', word);
  if (call.as === 'task' && !hasScriptExtension(word) && !(word.includes('/') && isFile(path))) return undefined;
  const isInstalled = isWithin(path, search.root)
    ? DEPENDENCY.test(path.slice(search.root.length))
    : SYSTEM.test(path) || DEPENDENCY.test(path);
  if (isInstalled && (direct || isFile(path))) return undefined;
  return { call, direct, path: direct || isFile(path) ? path : (entryPoint(path) ?? path) };
}

export function isSourced({ words }: Call): boolean {
  return words[0] === '.' || words[0] === 'source';
}

/** The client puts a plugin's `bin` on the PATH of the Bash tool, but not on that of the plugin's hooks. */
export function onlyInPluginBin(program: string, site: Site): boolean {
  if (!isPlugins(site) || program.includes('/') || !isFile(join(site.owner, 'bin', program))) return false;
  const others = (process.env.PATH ?? '').split(delimiter).filter((folder) => !isWithin(folder, site.owner));
  return !others.some((folder) => isFile(join(folder, program)));
}

function isPlugins({ pluginRoot, owner, kind }: Site): boolean {
  return pluginRoot === owner && (kind !== 'skill' || hasManifest(owner));
}

function inBinFolder(name: string, call: Call, site: Site, search: Search): Named | undefined {
  if (BUILT_IN.test(name) || isPlugins(site)) return undefined;
  const owners = [site.pluginRoot, site.claudeFolder, site.claudeFolder && dirname(site.claudeFolder), search.root];
  const folders = owners.flatMap((owner) => (owner ? [join(owner, 'bin'), join(owner, '.local/bin')] : []));
  const folder = folders.find((candidate) => isReadable(candidate, search) && isFile(join(candidate, name)));
  if (!folder) return undefined;
  search.pathFolders.add(folder);
  return { call, path: join(folder, name), direct: !isSourced(call) };
}

function pythonModule(call: Call): Named | undefined {
  const name = call.words[call.target + 1];
  const path = name && call.cwd && entryPoint(join(call.cwd, ...name.split('.')), ['.py', '/__main__.py']);
  return path ? { call, path, direct: false } : undefined;
}

function entryPoint(path: string, endings = ['.js', '/index.js', '/__main__.py']): string | undefined {
  return endings.map((ending) => path + ending).find(isFile);
}
