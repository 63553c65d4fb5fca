import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { Handler } from '../../protocol/types.ts';
import { hasScriptExtension } from '../language.ts';
import { displayName, isFile, isFolder, isInside, realPath, statOf } from '../paths.ts';
import { attempt } from '../read.ts';
import { readScript } from '../script.ts';
import { isReadable, type Search } from '../search.ts';
import type { Script, Started, Wiring } from '../types.ts';
import type { Site } from '../wiring/sites.ts';
import { type Call, callsOf } from './calls.ts';

const BUILT_IN =
  /^([.:[]|break|case|cd|command|continue|echo|eval|exec|exit|export|false|local|printf|pwd|read|return|set|shift|source|test|trap|true|type|umask|unset|wait)$/;

type Resolved = Pick<Wiring, 'programs' | 'started' | 'bareCommand' | 'missingScript' | 'outsideScript'> & {
  script?: Script;
};

interface Named {
  call: Call;
  /** Where the command says that it is. */
  path: string;
  direct: boolean;
}

/** From a command handler to its script. It adds to the search's `pathFolders` and `claudeHome`. */
export function resolveCommand(handler: Handler, site: Site, env: Record<string, string>, search: Search): Resolved {
  const variables = {
    ...env,
    HOME: search.home,
    CLAUDE_PROJECT_DIR: site.projectDir,
    ...(site.pluginRoot && { CLAUDE_PLUGIN_ROOT: site.pluginRoot }),
  };
  const calls = handler.type === 'command' ? callsOf(handler, site.projectDir, variables) : [];
  const names = calls.flatMap((call) => namedBy(call, site, search) ?? []);
  const scripts = new Set(names.map(({ call }) => call.words[call.target]));
  const programs = calls.flatMap((call) => call.programs.flatMap((index) => call.words[index] ?? []));
  const resolved: Resolved = {
    programs: [...new Set(programs)].filter((name) => !BUILT_IN.test(name) && !scripts.has(name)),
    started: [],
  };
  const found: (Started & { call: Call })[] = [];
  for (const named of names) {
    const path = inProject(named.path, site, search);
    const name = displayName(path ?? named.path, search.root, search.home);
    if (path && statOf(path) && !isFolder(path)) found.push(...read(path, named, search));
    else if (isOptional(named, calls) || (path && !named.direct && isImportable(path))) continue;
    else if (path && shouldExist(path, named, site)) resolved.missingScript ??= name;
    else resolved.outsideScript ??= name;
  }
  const main = found.find(({ call }) => !isSourced(call)) ?? found.at(-1);
  return {
    ...resolved,
    started: found.map(({ script, direct, reader }) => ({ script, direct, reader })),
    script: main && (handedOn(main.call, site, search) ?? main.script),
    bareCommand: main?.call.bare,
  };
}

function namedBy(call: Call, site: Site, search: Search): Named | undefined {
  const word = call.words[call.target];
  if (!word || call.as === 'inline' || /^[a-z]+:\/*\w|^\/dev\//.test(word)) return undefined;
  const direct = call.as === 'program';
  if (direct && !word.includes('/')) return inBinFolder(word, call, site, search);
  if (!isAbsolute(word) && (call.moved || !call.cwd)) return undefined;
  const path = resolve(call.cwd ?? '/', word);
  if (call.as === 'task' && !hasScriptExtension(word) && !(word.includes('/') && isFile(path))) return undefined;
  const isInstalled = /^\/(usr|bin|sbin|opt|nix|snap)\/|\/(node_modules|\.venv|venv)\//.test(
    isInside(search.root, path) ? path.slice(search.root.length) : path,
  );
  return isInstalled && (direct || isFile(path)) ? undefined : { call, path, direct };
}

function inBinFolder(name: string, call: Call, site: Site, search: Search): Named | undefined {
  if (BUILT_IN.test(name)) return undefined;
  const owners = [site.pluginRoot, site.claudeFolder, site.claudeFolder && dirname(site.claudeFolder), search.root];
  const folders = owners.flatMap((owner) => (owner ? [join(owner, 'bin'), join(owner, '.local/bin')] : []));
  const folder = folders.find((candidate) => isReadable(candidate, search) && isFile(join(candidate, name)));
  if (!folder) return undefined;
  search.pathFolders.add(folder);
  return { call, path: join(folder, name), direct: true };
}

/** Where this run finds the file, or undefined if it lies beyond what the run may read. */
function inProject(path: string, site: Site, search: Search): string | undefined {
  const installed = join(search.home, '.claude');
  if (!isInside(installed, path) || isInside(search.root, path)) {
    return isReadable(path, search) && isReadable(realPath(path), search) ? path : undefined;
  }
  const source = search.claudeHome ?? site.claudeFolder;
  if (!source) return undefined;
  const copy = join(source, relative(installed, path));
  if (isFile(copy)) search.claudeHome = source;
  return isFile(copy) || search.user || (site.scope === 'user' && isFolder(dirname(copy))) ? copy : undefined;
}

// What is installed elsewhere may well name a file of whichever project it then runs in.
function shouldExist(path: string, named: Named, site: Site): boolean {
  if (site.scope === 'project' || path !== named.path) return true;
  if (!site.pluginRoot) return false;
  const word = named.call.words[named.call.target] ?? '';
  return isAbsolute(word) ? isInside(site.pluginRoot, path) : isFile(resolve(site.pluginRoot, word));
}

function isOptional({ call }: Named, calls: Call[]): boolean {
  const name = basename(call.words[call.target] ?? '');
  const tests = calls.filter(({ words }) => ['test', '[', '[[', 'command', 'which'].includes(words[0] ?? ''));
  return tests.some((test) => test !== call && test.words.some((word) => word && basename(word) === name));
}

// Node and Python also run a folder, and Node adds the extension.
function isImportable(path: string): boolean {
  return isFolder(path) || isFile(`${path}.js`);
}

function isSourced({ words }: Call): boolean {
  return words[0] === '.' || words[0] === 'source';
}

function read(path: string, { call, direct }: Named, search: Search): (Started & { call: Call })[] {
  const words = call.words.slice(call.runner, call.target);
  const runner = isSourced(call) || words.includes(undefined) ? [] : (words as string[]);
  const script = attempt(search.problems, () => readScript(path, search.root, { home: search.home, runner }));
  const reader = isSourced(call) ? call.shell : words[0];
  return script ? [{ script, direct, reader, call }] : [];
}

/** The hook behind a shim, as in `find-python.sh guard.py`. */
function handedOn(call: Call, site: Site, search: Search): Script | undefined {
  const args = call.words.slice(call.target + 1);
  const word = args.find((arg, index) => arg && hasScriptExtension(arg) && !args[index - 1]?.startsWith('-'));
  const path = word && inProject(resolve(call.cwd ?? site.projectDir, word), site, search);
  return path && isFile(path) ? attempt(search.problems, () => readScript(path, search.root, search)) : undefined;
}
