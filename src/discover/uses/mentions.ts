import { homedir } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { isWithin, upwards } from '../../support/system/paths.ts';
import { withoutComments } from '../../support/text/comments.ts';
import { kindOf } from '../scripts/language.ts';
import type { Project } from '../types.ts';

export interface Source {
  path: string;
  source: string;
}

const MODULE_ENDINGS = ['.js', '.ts', '.mjs', '.cjs', '.mts', '.json', '/index.js', '/index.ts'];
const PATH_LIKE = /[\p{L}\p{N}_.@+/-]+/gu;

/**
 * Every absolute path in the project that a source may mean by the names in it, whether it exists or not.
 * It works for any language, and guesses too much rather than too little.
 */
export function mentionedPaths(file: Source, project: Project, moreFolders: string[] = []): Set<string> {
  const { root, claudeHome = root, pathFolders } = project;
  const isOwn = (path: string): boolean =>
    isWithin(path, root) || isWithin(path, claudeHome) || liesBeside(path, file.path);
  const code = withoutComments(file.source);
  const folders = new Set([...upwards(dirname(file.path)).filter(isOwn), ...moreFolders, ...pathFolders]);
  const names = [...new Set([...plainNames(code), ...quotedNames(code)])].filter(isName);
  const modules = [...new Set(moduleFiles(file, code))].filter(isName);
  const guesses = [
    ...[...folders].flatMap((folder) => names.map((name) => join(folder, name))),
    ...[...folders, ...importFolders(file.path, root)].flatMap((folder) => modules.map((name) => join(folder, name))),
    ...names.flatMap((name) => (name.startsWith('/') ? join(name) : [])),
    ...names.flatMap((name) => (name.startsWith('/.claude/') ? join(claudeHome, name.slice('/.claude'.length)) : [])),
  ];
  return new Set(guesses.filter(isOwn).map((path) => path.replace(/\/$/, '')));
}

/** A hook that lies outside the project has its parts in its own folder, unless that holds all of HOME. */
export function liesBeside(path: string, script: string): boolean {
  return isWithin(path, dirname(script)) && !isWithin(homedir(), dirname(script));
}

function isName(name: string): boolean {
  return name.length <= 300 && /[\p{L}\p{N}]/u.test(name) && !name.includes('\0');
}

/** Of a path that starts with a variable, what follows it. */
function plainNames(code: string): string[] {
  return code.replace(/\$\w+|\$?\{\w+\}|"(?=\/)/g, ' ').match(PATH_LIKE) ?? [];
}

/** Paths with spaces, and those joined from parts, as in `base / "rules" / "deny.txt"`. */
function quotedNames(code: string): string[] {
  return stringsIn(code.replace(/(['"]) ?[/,] ?\1/g, '/')).map((text) => text.replace(/^.*(\$\w+|\})/, ''));
}

function stringsIn(code: string): string[] {
  return Array.from(
    code.matchAll(/"([^"\n]{0,200})"|'([^'\n]{0,200})'/g),
    ([, double, single]) => double ?? single ?? '',
  );
}

/** The files that its imports may load, which are named without their endings. */
function moduleFiles({ path, source }: Source, code: string): string[] {
  const { language } = kindOf(path, source);
  if (language === 'shell') return [];
  if (language === 'python') return pythonModules(code).flatMap((name) => [`${name}.py`, `${name}/__init__.py`]);
  const imports = code.split('\n').filter((line) => /\b(from|import|require|require_relative|load)\b/.test(line));
  const endings = language === 'other' ? [extname(path) || '.rb', '.pm'] : MODULE_ENDINGS;
  return stringsIn(imports.join('\n'))
    .map((name) => name.replace(/^[@~#]\/|\.[cm]?js$/g, ''))
    .flatMap((name) => endings.map((ending) => name + ending));
}

function pythonModules(code: string): string[] {
  const imports = code.matchAll(/^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^()]*\)|[\w., ]+)/gm);
  return Array.from(imports)
    .flatMap(([, from = '', names = '']) => (names.match(/[\w.]+/g) ?? []).map((name) => `${from}.${name}`))
    .map((module) => module.split('.').filter(Boolean))
    .flatMap((parts) => parts.slice(0, 20).map((_, index) => parts.slice(0, index + 1).join('/')));
}

// Where hooks usually point `sys.path`, and bundlers their aliases.
function importFolders(path: string, root: string): string[] {
  const beside = ['lib', 'utils', 'src', 'scripts', '../lib'].map((name) => join(dirname(path), name));
  return [...beside, join(root, 'src'), join(root, 'lib')];
}
