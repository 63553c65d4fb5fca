import { dirname, extname, join, resolve } from 'node:path';
import { isInside, upwards } from './paths.ts';
import type { Project } from './types.ts';

export interface Source {
  path: string;
  source: string;
}

const ENDINGS: Record<string, string[]> = {
  '.py': ['.py', '/__init__.py'],
  '.rb': ['.rb'],
  '.pl': ['.pm'],
  '.lua': ['.lua'],
  '.sh': [],
};
const MODULE_ENDINGS = ['.js', '.ts', '.mjs', '.cjs', '.mts', '.json', '/index.js', '/index.ts'];

/**
 * Every absolute path in the project that a source may mean by the names in it, whether it exists or not.
 * It reads no syntax but Python's imports, so it works for any language, and it guesses too much rather than too little.
 */
export function mentionedPaths({ path, source }: Source, project: Project, moreFolders: string[] = []): Set<string> {
  const { root, claudeHome, pathFolders } = project;
  const isOwn = (candidate: string): boolean =>
    isInside(root, candidate) || (claudeHome !== undefined && isInside(claudeHome, candidate));
  const folders = [...new Set([...upwards(dirname(path)).filter(isOwn), ...moreFolders, ...pathFolders, root])];
  const endings = endingsFor(path, source);
  const paths = new Set<string>();
  for (const name of namesIn(source)) {
    const [, inClaudeHome] = /^\/?\.claude\/(.+)/.exec(name) ?? [];
    const guesses = folders.map((folder) => join(folder, name));
    if (claudeHome && inClaudeHome) guesses.push(join(claudeHome, inClaudeHome));
    if (name.startsWith('/')) guesses.push(resolve(name));
    for (const guess of guesses.map((each) => each.replace(/\/$/, '')).filter(isOwn)) {
      for (const ending of ['', ...endings]) paths.add(guess + ending);
      if (/\.[cm]?js$/.test(guess)) paths.add(guess.replace(/js$/, 'ts'));
    }
  }
  return paths;
}

/** The words of a source that could be paths. After a variable, only what follows its slash. */
export function namesIn(source: string): Set<string> {
  const code = source
    .replace(/^[ \t]*(#|\/\/|\/?\*+ ).*/gm, '')
    .replace(/(['"])\s*[/,]\s*\1/g, '$1 $1')
    .replace(/\$\w+|\$?\{\w+\}/g, ' ');
  const quoted = Array.from(source.matchAll(/(['"])([^'"\n]{1,200})\1/g), ([, , text = '']) => text);
  const joined = source.replace(/(['"])\s*[/,]\s*\1/g, '/').matchAll(/['"]([\p{L}\p{N}_.@+/-]{1,200})['"]/gu);
  const names = [
    ...(code.match(/[\p{L}\p{N}_.@+/-]+/gu) ?? []),
    ...quoted
      .filter((text) => /^[^\s]+( [^\s]+){1,3}\.\w+$/.test(text))
      .map((text) => text.replace(/^.*\$\{?\w+\}?/, '')),
    ...Array.from(joined, ([, text = '']) => text),
    ...pythonModules(source),
  ];
  return new Set(names.filter((name) => name.length <= 300 && /[\p{L}\p{N}]/u.test(name)));
}

function pythonModules(source: string): string[] {
  const imports = source.matchAll(/^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^()]*\)|[\w., ]+)/gm);
  return Array.from(imports).flatMap(([, from, names = '']) =>
    [from ?? '', ...(names.match(/[\w.]+/g) ?? []).map((name) => `${from ?? ''}.${name}`)].map((module) =>
      module.replace(/^\.+/, '').replaceAll('.', '/'),
    ),
  );
}

function endingsFor(path: string, source: string): string[] {
  if (/^#!.*\b(python|uv)/.test(source)) return ENDINGS['.py'] ?? [];
  if (/^#!.*sh\b/.test(source)) return [];
  return ENDINGS[extname(path)] ?? MODULE_ENDINGS;
}
