import { basename, dirname, join, resolve } from 'node:path';
import { remembered } from '../../support/remember.ts';
import { isTooBigToParse } from '../../support/shell/limits.ts';
import { isWithin, upwards } from '../../support/system/paths.ts';
import { attempt, pathsIn, readText } from '../../support/system/read.ts';
import { isFile, realPath, statOf } from '../../support/system/stat.ts';
import { hasScriptExtension, kindOf } from '../scripts/language.ts';
import { filesOf } from '../select.ts';
import type { Hook, Project, Wiring } from '../types.ts';
import { mentionedPaths, type Source } from './mentions.ts';
import { isCode } from './related.ts';
import { type PathPattern, type Start, shellPaths } from './shell-paths.ts';

const TOOLCHAIN_FILE =
  /\.lock[bd]?$|-lock\.(json|yaml)$|^(npm-shrinkwrap\.json|package\.json|tsconfig.*\.json|pyproject\.toml|requirements.*\.txt|go\.(mod|sum)|\.(nvmrc|python-version|node-version|tool-versions)|\.?mise\.toml)$/;
/** For a language other than shell. */
const LISTS_ITS_FOLDER =
  /(dirname|_?DIR|_?dir|HERE|here)\b[^/\n]{0,30}\/\*|(readdir\w*|listdir)\(.{0,12}dirname(?!(\(\w+\))?, ?['"]\w)|\.parent\.(glob|iterdir)/;
const TASK_FILES: Record<string, string[]> = {
  npm: ['package.json'],
  pnpm: ['package.json'],
  yarn: ['package.json'],
  bun: ['package.json'],
  make: ['Makefile'],
  just: ['justfile', 'Justfile'],
};

/** What a hook's behaviour may rest on. */
export interface Dependencies {
  /** The files that exist, links resolved. */
  files: string[];
  folders: string[];
  /** Whether a change of this absolute path can affect the hook. The path may be new or gone. */
  includes(path: string): boolean;
}

/** One file's share of that. */
interface Mentions {
  paths: Set<string>;
  files: string[];
  folders: string[];
  /** Names that go on in a variable or a wildcard, as in `check-$name.sh`. */
  prefixes: string[];
  patterns: PathPattern[];
}

/** Returns a function that reads each file once, however many hooks use it. */
export const dependenciesIn = remembered(dependencyFinder);

function dependencyFinder(project: Project): (hook: Hook) => Dependencies {
  const known = new Map<string, Mentions | undefined>();
  const mentionsAt = (path: string, isSure: boolean, start: Start): Mentions | undefined => {
    const key = JSON.stringify([path, isSure, start]);
    if (!known.has(key)) known.set(key, mentionsInFile(path, isSure, project, start));
    return known.get(key);
  };
  return (hook) => {
    const { wiring } = hook;
    const sure = [...filesOf(hook).filter((path) => path !== wiring?.in.path), ...taskFiles(wiring)];
    const all = wiring ? [ofWiring(wiring, project)] : [];
    const files = new Set([...sure, ...(all[0]?.files ?? [])]);
    const start = {
      projectDir: wiring?.projectDir ?? project.root,
      pluginRoot: wiring?.in.pluginRoot,
      scriptFolder: hook.script && dirname(hook.script.path),
    };
    for (const path of files) {
      const mentions = mentionsAt(path, sure.includes(path), start);
      if (mentions) all.push(mentions);
      for (const file of mentions?.files ?? []) files.add(file);
    }
    // A link on the way to the hook may now lead elsewhere.
    const ways = [wiring?.in.path, hook.script?.via];
    return {
      files: [...files],
      folders: all.flatMap((each) => each.folders),
      includes: (path) => isAmong(path, files, all) || ways.some((way) => way && isWithin(way, path)),
    };
  };
}

function isAmong(path: string, files: Set<string>, all: Mentions[]): boolean {
  if (files.has(path)) return true;
  if (TOOLCHAIN_FILE.test(basename(path)) && [...files].some((file) => isWithin(file, dirname(path)))) return true;
  const above = upwards(path);
  return all.some(
    ({ paths, prefixes, patterns }) =>
      above.some((each) => paths.has(each) || patterns.some(({ matches }) => matches(each))) ||
      prefixes.some((prefix) => path.startsWith(prefix)),
  );
}

// The settings beside a wiring file can switch its hooks off, or set their variables.
function ofWiring(wiring: Wiring, project: Project): Mentions {
  const { handler, projectDir, in: file, missingScript, env } = wiring;
  const source = [handler.command, ...(handler.args ?? []), ...Object.values(env)].join('\n');
  const named = mentionedPaths({ path: join(projectDir, 'command.sh'), source }, project, [
    ...foldersOf({ projectDir, pluginRoot: file.pluginRoot }, project),
    join(project.root, 'bin'),
  ]);
  const beside = file.pluginRoot
    ? [join(file.pluginRoot, '.claude-plugin/plugin.json')]
    : ['settings.json', 'settings.local.json'].map((name) => join(projectDir, '.claude', name));
  return sorted(
    new Set([file.path, ...beside, ...named, ...(missingScript ? [resolve(project.root, missingScript)] : [])]),
  );
}

function taskFiles(wiring: Wiring | undefined): string[] {
  if (!wiring || wiring.started.length > 0) return [];
  const names = Object.entries(TASK_FILES).flatMap(([program, files]) =>
    wiring.programs.includes(program) ? files : [],
  );
  return names.map((name) => join(wiring.projectDir, name));
}

function mentionsInFile(path: string, isSure: boolean, project: Project, start: Start): Mentions | undefined {
  const mayBeCode = isSure || hasScriptExtension(path) || !basename(path).includes('.');
  const source = mayBeCode && !path.includes('/node_modules/') ? attempt([], () => readText(path)) : undefined;
  const file: Source = { path, source: source ?? '' };
  if (!source || !(isSure || isCode(file))) return undefined;
  const isShell = kindOf(path, source).language === 'shell' && !isTooBigToParse(source);
  const { patterns, rest } = isShell ? shellPaths(file, start) : { patterns: [], rest: source };
  const paths = mentionedPaths({ path, source: rest }, project, foldersOf(start, project));
  if (!isShell && LISTS_ITS_FOLDER.test(source)) paths.add(dirname(path));
  const mentions = sorted(paths);
  const matched = patterns.flatMap(({ folder, matches }) => pathsIn(folder).filter(matches));
  // It may load whatever lies in a folder of its own.
  const parts = mentions.folders.filter((folder) => dirname(folder) === dirname(path) || folder === dirname(path));
  const loaded = [...parts.flatMap(pathsIn).filter(hasScriptExtension), ...matched.filter(isFile)];
  return {
    ...mentions,
    files: [...mentions.files, ...loaded.map(realPath)],
    folders: [...mentions.folders, ...patterns.map(({ folder }) => folder)],
    patterns,
  };
}

function foldersOf({ projectDir, pluginRoot }: Start, { root }: Project): string[] {
  return [...new Set([projectDir, pluginRoot ?? root, root])];
}

function sorted(paths: Set<string>): Mentions {
  const mentions: Mentions = { paths, files: [], folders: [], prefixes: [], patterns: [] };
  for (const path of [...paths]) {
    const stats = statOf(path);
    if (stats) mentions[stats.isDirectory() ? 'folders' : 'files'].push(realPath(path));
    if (stats?.isDirectory()) paths.add(realPath(path));
    if (/\w[-_]$/.test(path)) mentions.prefixes.push(path);
  }
  return mentions;
}
