import { dirname, join } from 'node:path';
import { remembered } from '../../support/remember.ts';
import { isWithin } from '../../support/system/paths.ts';
import { attempt, pathsIn, readText } from '../../support/system/read.ts';
import { realPath, statOf } from '../../support/system/stat.ts';
import { hasScriptExtension } from '../scripts/language.ts';
import type { Project, Script } from '../types.ts';
import { liesBeside, mentionedPaths, type Source } from './mentions.ts';

const MAX_FILES = 40;
const MAX_BYTES = 512 * 1024;
const RULE_FILE = /\.(json|ya?ml|toml|txt|conf|cfg|ini|list|csv|tsv|jq|awk|rules|patterns|regex)$|\/\.?[^./]+$/;
// Named in passing by many hooks, and full of words that say nothing about them, or of secrets.
const NOT_ITS_OWN =
  /\/(\.git|node_modules|\.venv)(\/|$)|\/(package|tsconfig|settings(\.local)?|hooks|plugin)\.json$|lock\.(yaml|json)$|\/(pyproject|Cargo)\.toml$|\/\.(env\w*|\w+rc|gitignore|pgpass)$|\/[^/]*(secret|credential|token)s?(\.\w+)?$|\/id_\w+$/;

/** What a script imports, sources, starts or reads its rules from, the nearest first. */
export const relatedFiles = remembered(search);

export function isCode({ path, source }: Source): boolean {
  return hasScriptExtension(path) || source.startsWith('#!');
}

function search(script: Script, project: Project): Source[] {
  const found = new Map<string, Source>([[script.path, script]]);
  for (const file of found.values()) {
    if (found.size > MAX_FILES || (file !== script && !isCode(file))) continue;
    for (const path of [...mentionedPaths(file, project)].flatMap((each) => filesAt(each, script))) {
      const related = found.has(path) || found.size > MAX_FILES ? undefined : read(path, script, project);
      if (related) found.set(path, related);
    }
  }
  return [...found.values()].slice(1);
}

/** The file itself, or those in a folder that holds rules or parts of the hook. */
function filesAt(path: string, script: Script): string[] {
  const stats = statOf(path);
  if (!stats?.isDirectory()) return stats?.isFile() ? [realPath(path)] : [];
  const holdsParts = /(rules|patterns|polic(y|ies)|checks|guards|\.d)$/.test(path);
  return holdsParts || path === join(dirname(script.path), 'lib') ? pathsIn(path).map(realPath) : [];
}

function read(path: string, script: Script, { root, claudeHome = root }: Project): Source | undefined {
  if (!isWithin(path, root) && !isWithin(path, claudeHome) && !liesBeside(path, script.path)) return undefined;
  const name = isWithin(path, root) ? path.slice(root.length) : path;
  const isWanted = hasScriptExtension(path)
    ? !name.includes('/node_modules/')
    : RULE_FILE.test(name) && !NOT_ITS_OWN.test(name);
  if (!isWanted || (statOf(path)?.size ?? 0) > MAX_BYTES) return undefined;
  const source = attempt([], () => readText(path));
  return source === undefined || source.includes('\0') ? undefined : { path, source };
}
