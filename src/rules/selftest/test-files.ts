import { basename, parse } from 'node:path';
import { escapeRegExp } from 'es-toolkit';
import type { Project, Script } from '../../discover/types.ts';
import { isCode, relatedFiles } from '../../discover/uses/related.ts';
import { attempt, readText } from '../../support/system/read.ts';
import { withoutComments } from '../../support/text/comments.ts';

/** Whether a test file of the project is about the script, or about a part that only this script uses. */
export function hasTestFile(script: Script, project: Project): boolean {
  const parts = [script.path, ...ownHelpers(script, project)];
  const tests = project.testFiles.filter((file) => !parts.includes(file));
  if (tests.some((file) => parts.some((part) => isNamedAfter(file, part)))) return true;
  const mention = new RegExp(`(?<![\\w-])(${parts.map(mentionOf).join('|')})(?![\\w-])`);
  return tests.some((file) => mention.test(withoutComments(attempt([], () => readText(file)) ?? '')));
}

/** A dispatcher keeps its checks in modules of their own. A test of a shared module says nothing of one hook. */
function ownHelpers(script: Script, project: Project): string[] {
  const helpersOf = (one: Script): string[] =>
    relatedFiles(one, project)
      .filter(isCode)
      .map(({ path }) => path);
  const own = helpersOf(script);
  if (own.length === 0) return [];
  const others = project.hooks.flatMap((hook) => (hook.script && hook.script.path !== script.path ? hook.script : []));
  const shared = new Set(others.flatMap((other) => [other.path, ...helpersOf(other)]));
  return own.filter((path) => !shared.has(path));
}

function isNamedAfter(test: string, path: string): boolean {
  const words = (text: string): string => ` ${text.toLowerCase().replace(/[\W_]+/g, ' ')} `;
  return words(basename(test)).includes(words(parse(path).name));
}

/** A test imports a module without its ending, but a name of one word, such as `guard`, may stand anywhere. */
function mentionOf(path: string): string {
  const { name, base } = parse(path);
  if (/[-_]/.test(name)) return escapeRegExp(name);
  return name === base ? `\\w+/${escapeRegExp(name)}` : escapeRegExp(base);
}
