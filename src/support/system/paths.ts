import { dirname, relative } from 'node:path';

/** Whether `path` is `folder` or lies below it. Both are absolute and normal. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** A path as reports name it. */
export function displayName(path: string, root: string, home: string): string {
  if (isWithin(path, root)) return relative(root, path) || '.';
  return isWithin(path, home) ? `~/${relative(home, path)}` : path;
}

/** `folder`, then each folder above it. */
export function upwards(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...upwards(parent)];
}
