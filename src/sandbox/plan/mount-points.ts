import { readFileSync } from 'node:fs';

/** Where Linux has something mounted. The kernel writes a space as `\040`. */
export function mountPoints(): string[] {
  const character = (_: string, octal: string): string => String.fromCharCode(Number.parseInt(octal, 8));
  return readFileSync('/proc/self/mountinfo', 'utf8')
    .split('\n')
    .flatMap((line) => line.split(' ')[4]?.replace(/\\([0-7]{3})/g, character) ?? []);
}
