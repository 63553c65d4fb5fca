import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of a program that a test needs. Without it the test is skipped, but fails in CI on Linux, which installs it. */
export function needProgram({ skip }, ...names) {
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = paths.find((path) => existsSync(path));
  if (found) return found;
  const reason = `${names[0]} is not on PATH`;
  if (process.env.CI === 'true' && process.platform === 'linux') throw new Error(reason);
  return skip(reason);
}
