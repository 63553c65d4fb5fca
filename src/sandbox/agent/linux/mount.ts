import { spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';

export interface Mount {
  source: string;
  target: string;
  type: string;
  options: string;
}

/** Runs a program with the agent's privileges. */
export function privileged(program: string, ...args: string[]): void {
  const { status, stderr, error } = spawnSync(program, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(error ? `${program} is not installed` : stderr.trim());
}

export function mount({ source, target, type, options }: Mount): void {
  privileged('mount', '--no-canonicalize', '--no-mtab', '-t', type, '-o', options, source, target);
}

/** Many mounts for the price of one process. It goes on past one that fails, and then throws. */
export function mountAll(mounts: Mount[]): void {
  const field = (text: string): string => text.replace(/[\s\\]/g, (character) => `\\${octal(character)}`);
  const lines = mounts.map(
    ({ source, target, type, options }) => `${field(source)} ${field(target)} ${type} ${options}\n`,
  );
  writeFileSync('fstab', lines.join(''));
  try {
    privileged('mount', '--no-canonicalize', '--no-mtab', '--all', '--fstab', 'fstab');
  } finally {
    rmSync('fstab');
  }
}

export function bind(source: string, target: string, flags = ''): Mount {
  return { source, target, type: 'none', options: flags ? `bind,${flags}` : 'bind' };
}

/** Writable if it has a `changes` folder, which must hold `upper` and `work`. */
export function overlay(lowers: string[], target: string, changes?: string): Mount {
  const writable = changes ? `,upperdir=${changes}/upper,workdir=${changes}/work` : ',ro';
  return { source: 'overlay', target, type: 'overlay', options: `userxattr,lowerdir=${lowers.join(':')}${writable}` };
}

export function unmount(path: string): void {
  privileged('umount', '--no-canonicalize', '--no-mtab', '--lazy', path);
}

function octal(character: string): string {
  return [...Buffer.from(character)].map((byte) => byte.toString(8).padStart(3, '0')).join('\\');
}
