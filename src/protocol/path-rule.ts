import ignore from 'ignore';
import type { Folders } from './types.ts';

/** Whether the pattern of a rule such as `Edit(src/**)` covers a file. Patterns are those of .gitignore. */
export function pathMatches(pattern: string, path: string, { project, home }: Folders): boolean {
  if (pattern.startsWith('//')) return covers(pattern.slice(1), path, '');
  if (pattern.startsWith('~/')) return covers(pattern.slice(1), path, home);
  const relative = pattern.replace(/^\.\//, '');
  const atAnyDepth = !relative.includes('/') || relative.startsWith('**/');
  return covers(relative, path, atAnyDepth && !path.startsWith(`${project}/`) ? '' : project);
}

function covers(pattern: string, path: string, base: string): boolean {
  if (base && !path.startsWith(`${base}/`)) return false;
  const inside = path.slice(base.length).replace(/^\/+/, '');
  return ignore.isPathValid(inside) && ignore().add(pattern).ignores(inside);
}
