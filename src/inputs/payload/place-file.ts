import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Scene } from '../../sandbox/types.ts';
import { projectRelative } from '../paths.ts';

/** What git, the client or a toolchain reads: a made-up one could stop the hook itself. */
const MACHINERY = /(^|\/)(\.git|\.claude-plugin|\.gitconfig|node_modules|\.venv)(\/|$)|@\/\.claude|\.claude\/settings/;

/** The scene with a file at `path`. Nothing that the scene, or the project at `root`, already has is replaced. */
export function placeFile(scene: Scene, path: string, text: string, root?: string): Scene {
  const name = projectRelative(path);
  const outside = name.startsWith('/') || name.split('/').includes('..') || /^@\w+@$/.test(name);
  const unnameable = name.includes('\0') || name.split('/').some((part) => Buffer.byteLength(part) > 255);
  const own = Object.keys({ ...scene.files, ...scene.links }).some((other) => overlaps(name, other));
  const taken = own || (scene.cwd !== undefined && `${scene.cwd}/`.startsWith(`${name}/`));
  if (outside || unnameable || taken || MACHINERY.test(name)) return scene;
  const mayExist = root === undefined ? name.startsWith('.claude') : !isFree(join(root, name));
  if (mayExist) return scene;
  return { ...scene, files: { ...scene.files, [name]: text } };
}

function overlaps(one: string, other: string): boolean {
  return `${one}/`.startsWith(`${other}/`) || `${other}/`.startsWith(`${one}/`);
}

function isFree(path: string): boolean {
  try {
    lstatSync(path);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT';
  }
}
