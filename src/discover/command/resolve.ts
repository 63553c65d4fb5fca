import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { Handler } from '../../protocol/types.ts';
import { configFolder } from '../../support/system/claude-folders.ts';
import { displayName, isWithin, upwards } from '../../support/system/paths.ts';
import { attempt } from '../../support/system/read.ts';
import { isFile, isFolder, statOf } from '../../support/system/stat.ts';
import { isClosed } from '../scripts/closed.ts';
import { hasScriptExtension } from '../scripts/language.ts';
import { readScript } from '../scripts/script.ts';
import { isReadable, type Search } from '../search.ts';
import type { Script, Started, Wiring } from '../types.ts';
import type { Site } from '../wiring/sites.ts';
import { type Call, callsOf, OWN_FOLDER } from './calls.ts';
import { BUILT_IN, isSourced, type Named, namedBy, onlyInPluginBin } from './named.ts';

const STARTS_ITS_ARGUMENT = /\bexec\b|"\$@"|\b(spawn|execFile|require|import)\w*\((?!['"])|runpy/;
// What people write for CLAUDE_PROJECT_DIR. Any other variable may come from the user's own environment.
const MISTAKEN_VARIABLE = /^\$\{?CLAUDE_(CODE_)?(PROJECT|PLUGIN_(ROOT|DIR|PATH)|WORK|REPO|ROOT|CWD)/;

export type Resolved = Pick<
  Wiring,
  'programs' | 'optionalPrograms' | 'started' | 'bareCommand' | 'missingScript' | 'outsideScript'
> & {
  script?: Script;
};
type Found = Started & { call: Call };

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
  const resolved: Resolved = {
    programs: programsOf(calls, names),
    optionalPrograms: optionalProgramsOf(names),
    started: [],
  };
  const found: Found[] = [];
  for (const [index, named] of names.entries()) {
    const path = inProject(named.path, site, search);
    if (path && statOf(path) && !isFolder(path)) found.push(...read(path, named, search));
    else if (
      !names[index + 1]?.call.isFallback &&
      !isOptional(named, calls) &&
      (named.direct || !isFolder(named.path))
    ) {
      const lack = path && shouldExist(path, named, site, search) ? 'missingScript' : 'outsideScript';
      resolved[lack] ??= displayName(path ?? named.path, search.root, search.home);
    }
  }
  const unset = calls.find(({ unsetPath }) => unsetPath)?.unsetPath;
  const isMistaken = [MISTAKEN_VARIABLE, OWN_FOLDER].some((start) => start.test(unset ?? ''));
  if (unset) resolved[isMistaken ? 'missingScript' : 'outsideScript'] ??= unset;
  const setsPath = /\bPATH=/.test(handler.command ?? '') || 'PATH' in env;
  const offPath = !setsPath && resolved.programs.find((program) => onlyInPluginBin(program, site));
  if (offPath) resolved.missingScript ??= offPath;
  const main = found.find(({ call }) => !isSourced(call)) ?? found.at(-1);
  const shim = main ?? calls.flatMap((call) => (call.as === 'inline' ? { call } : []))[0];
  const behind =
    shim && behindShim(shim, [shim.call.cwd, site.pluginRoot, main && dirname(main.script.path)], site, search);
  // A dispatcher may take its scripts from any folder above its own.
  const above =
    main && !behind ? upwards(dirname(main.script.path)).filter((one) => isWithin(one, site.projectDir)) : [];
  const dispatched = shim && behindShim(shim, above, site, search);
  return {
    ...resolved,
    started: [
      ...found.map(({ script, direct, reader }) => ({ script, direct, reader })),
      ...(dispatched ? [{ script: dispatched, direct: false }] : []),
    ],
    script: behind ?? main?.script,
    bareCommand: main?.call.bare,
  };
}

function programsOf(calls: Call[], names: Named[]): string[] {
  const scripts = new Set(names.map(({ call }) => call.words[call.target]));
  const programs = calls.flatMap((call) => call.programs.flatMap((index) => call.words[index] ?? []));
  return [...new Set(programs)].filter((name) => !BUILT_IN.test(name) && !scripts.has(name));
}

/** The interpreters of a script that the command string also has another way to start. */
function optionalProgramsOf(names: Named[]): string[] {
  const hasOtherWay = ({ path }: Named, index: number): boolean =>
    names.slice(index + 1).some((later) => later.path === path || later.call.isFallback);
  const programsIn = (some: Named[]): string[] =>
    programsOf(
      some.map(({ call }) => call),
      names,
    );
  const needed = programsIn(names.filter((named, index) => !hasOtherWay(named, index)));
  return programsIn(names.filter(hasOtherWay)).filter((program) => !needed.includes(program));
}

/** Where this run finds the file, or undefined if it lies beyond what the run may read. */
function inProject(path: string, site: Site, search: Search): string | undefined {
  const installed = search.user ? configFolder(search.home) : join(search.home, '.claude');
  if (!isWithin(path, installed) || isWithin(path, search.root)) {
    // The user's own set-up may keep its scripts anywhere.
    const isUsers = search.user && (isFile(path) || isWithin(path, site.pluginRoot ?? installed));
    return (isUsers || isReadable(path, search)) && !isClosed(path, search) ? path : undefined;
  }
  const source = search.claudeHome ?? site.claudeFolder;
  if (!source) return undefined;
  const copy = join(source, relative(installed, path));
  if (!isFile(copy)) return search.user || (site.scope === 'user' && holdsSuchFiles(source, copy)) ? copy : undefined;
  search.claudeHome = source;
  return isClosed(copy, search) ? undefined : copy;
}

// An installer may fill ~/.claude from other folders too, and chezmoi renames what it installs.
function holdsSuchFiles(source: string, copy: string): boolean {
  return dirname(copy) !== source && isFolder(dirname(copy)) && !basename(source).startsWith('dot_');
}

// What is installed elsewhere may well name a file of whichever project it then runs in.
function shouldExist(path: string, named: Named, site: Site, { home }: Search): boolean {
  if (site.scope === 'project') return true;
  const isInstalled = [join(home, '.claude'), configFolder(home)].some((folder) => isWithin(named.path, folder));
  if (site.scope === 'user' && isInstalled) return isWithin(path, site.owner);
  if (!site.pluginRoot) return false;
  const word = named.call.words[named.call.target] ?? '';
  // In single quotes nothing fills it in.
  if (word.includes('CLAUDE_PLUGIN_ROOT')) return true;
  return isAbsolute(word) ? isWithin(path, site.pluginRoot) : isFile(resolve(site.pluginRoot, word));
}

/** Another part of the command tests for the script, or makes it. */
function isOptional({ call, path }: Named, calls: Call[]): boolean {
  const name = basename(path);
  return calls
    .filter((other) => other !== call && !/^(echo|printf|chmod)$/.test(other.words[0] ?? ''))
    .some(
      ({ words, target, as }) =>
        as !== 'inline' && words.slice(target + 1).some((word) => word && basename(word) === name),
    );
}

function read(path: string, { call, direct }: Named, search: Search): Found[] {
  const words = call.words.slice(call.runner, call.target);
  const runner = isSourced(call) || words.includes(undefined) ? [] : (words as string[]);
  const script = attempt(search.problems, () => readScript(path, search.root, { home: search.home, runner }));
  const reader = isSourced(call) ? call.shell : words[0];
  return script ? [{ script, direct, reader, call }] : [];
}

/** The hook that a shim starts, as in `find-python.sh guard.py`. The shim may be the code after `node -e`. */
function behindShim(
  { call, script }: { call: Call; script?: Script },
  folders: (string | undefined)[],
  site: Site,
  search: Search,
): Script | undefined {
  const args = call.words.slice(call.target + 1);
  const word = args.findLast((arg, index) => arg && hasScriptExtension(arg) && !args[index - 1]?.startsWith('-'));
  if (!word || !STARTS_ITS_ARGUMENT.test(script?.source ?? args[0] ?? '')) return undefined;
  const path = folders
    .flatMap((folder) => (folder && inProject(resolve(folder, word), site, search)) || [])
    .find(isFile);
  return path ? attempt(search.problems, () => readScript(path, search.root, search)) : undefined;
}
