import { posix } from 'node:path';
import type { Folders } from '../protocol/types.ts';
import { HOME, PROJECT } from '../sandbox/types.ts';
import { mapStrings } from '../support/json/values.ts';

/** A path as the client hands it on: absolute, with `~`, `.` and `..` resolved. */
export function absolutePath(path: string, cwd: string = PROJECT): string {
  const rooted = withHome(path);
  if (rooted.startsWith('/')) return posix.resolve(rooted);
  const whole = [PROJECT, HOME].some((root) => rooted.startsWith(root)) ? rooted : `${cwd}/${rooted}`;
  const [root = PROJECT, ...names] = whole.split('/');
  const rest = posix.join('.', ...names);
  return rest === '.' ? root : `${root}/${rest}`;
}

/** A path as a person would write it, and as `Scene.files` takes one of the project. */
export function projectRelative(path: string): string {
  return path.startsWith(`${PROJECT}/`) ? path.slice(PROJECT.length + 1) : path;
}

/** The project and the home folder, as a person would write them. */
export function withShortPaths(text: string): string {
  return withFolders(text, { project: '.', home: '~' });
}

/** A copy in which these folders stand for the placeholders, in every string. */
export function withFolders<T>(value: T, { project, home }: Folders): T {
  return mapStrings(value, (text) => text.replaceAll(PROJECT, () => project).replaceAll(HOME, () => home)) as T;
}

export function withHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, HOME);
}
