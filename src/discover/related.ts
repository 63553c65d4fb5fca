import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hasScriptExtension } from './language.ts';
import { mentionedPaths, type Source } from './mentions.ts';
import { isInside, realPath, statOf } from './paths.ts';
import { attempt, orUnreadable, readText } from './read.ts';
import type { Project, Script } from './types.ts';

const MAX_FILES = 40;
const MAX_BYTES = 512 * 1024;
const RULE_FILE = /\.(json|ya?ml|toml|txt|conf|cfg|ini|list|csv|tsv|jq|awk|rules|patterns|regex)$|\/[^./]+$/;
// Named in passing by many hooks, and full of words that say nothing about them.
const NOT_ITS_OWN =
  /\/(\.git|node_modules|\.venv)\/|\/(package(-lock)?|tsconfig|settings(\.local)?|hooks|plugin)\.json$|lock\.yaml$|\/(pyproject|Cargo)\.toml$/;

/** What a script imports, sources, starts or reads its rules from, the nearest first. */
export function relatedFiles(script: Script, project: Project): Source[] {
  const found = new Map<string, Source>([[script.path, script]]);
  for (const file of found.values()) {
    if (file !== script && !isCode(file)) continue;
    for (const path of [...mentionedPaths(file, project)].flatMap((each) => filesAt(each, script))) {
      if (found.size > MAX_FILES) break;
      const related = found.has(path) ? undefined : read(path, project);
      if (related) found.set(path, related);
    }
  }
  return [...found.values()].slice(1);
}

export function isCode({ path, source }: Source): boolean {
  return hasScriptExtension(path) || source.startsWith('#!');
}

/** The file itself, or the rule files in a folder beside the script. */
function filesAt(path: string, script: Script): string[] {
  const stats = statOf(path);
  if (!stats?.isDirectory()) return stats?.isFile() ? [realPath(path)] : [];
  if (dirname(path) !== dirname(script.path) && !/(rules|patterns|polic(y|ies))(\.d)?$/.test(path)) return [];
  const names = attempt([], () => orUnreadable(path, () => readdirSync(path))) ?? [];
  return names.map((name) => realPath(join(path, name))).filter((file) => RULE_FILE.test(file));
}

function read(path: string, { root, claudeHome = root }: Project): Source | undefined {
  const isOwn = (isInside(root, path) || isInside(claudeHome, path)) && !NOT_ITS_OWN.test(path);
  if (!isOwn || (statOf(path)?.size ?? 0) > MAX_BYTES) return undefined;
  if (!hasScriptExtension(path) && !RULE_FILE.test(path)) return undefined;
  const source = attempt([], () => readText(path));
  return source === undefined || source.includes('\0') ? undefined : { path, source };
}
