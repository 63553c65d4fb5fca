import ignore from 'ignore';
import type { Folders } from '../types.ts';
import { wildcardsMatch } from './wildcards.ts';

/**
 * Whether the pattern of a rule such as `Edit(src/**)` covers a file. Patterns are those of .gitignore. One that
 * starts with a star is also tried as plain wildcards on the whole path, and so reaches outside the project.
 */
export function pathMatches(pattern: string, path: string, { project, home }: Folders): boolean {
  if (pattern.startsWith('//')) return covers(pattern.slice(1), path, '');
  if (pattern.startsWith('~/')) return covers(pattern.slice(1), path, home);
  if (covers(pattern.replace(/^\.\//, ''), path, project)) return true;
  return (
    pattern.startsWith('*') && [pattern, pattern.replaceAll('/**/', '/')].some((form) => wildcardsMatch(form, path))
  );
}

function covers(pattern: string, path: string, base: string): boolean {
  if (base && !path.startsWith(`${base}/`)) return false;
  const inside = path.slice(base.length).replace(/^\/+/, '');
  // `dir/**` is read as `dir`, so it also covers a file of that name. It stays anchored.
  const folder = /^\/?(.+)\/\*\*$/.exec(pattern)?.[1];
  const rules = ignore().add(folder ? `/${folder}` : pattern);
  return ignore.isPathValid(inside) && rules.ignores(inside);
}
