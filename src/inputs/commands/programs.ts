import { readFileSync } from 'node:fs';
import { once } from 'es-toolkit';
import { packageFile } from '../../package-files.ts';
import { pathsIn } from '../../support/system/read.ts';

/** An option is its spellings with spaces between them, and ` =` after them if it takes a value. */
export interface Subcommand {
  options?: string[];
  /** An option that changes only what is printed. */
  neutral?: string;
}

/** How a program reads its arguments. `corpus/programs` holds these, and docs/fuzzing.md explains the fields. */
export interface Program extends Subcommand {
  path?: string;
  commands?: Record<string, Subcommand>;
  leading?: string[];
  globals?: string[];
  aliases?: string[][];
  equivalents?: string[][];
  clusters?: boolean;
  permutes?: boolean;
  abbreviates?: boolean;
  separateValues?: boolean;
  manyFiles?: boolean;
  sql?: string;
}

export const knownPrograms = once((): Map<string, Program> => {
  const files = pathsIn(packageFile('corpus/programs'));
  return new Map(files.flatMap((path) => Object.entries<Program>(JSON.parse(readFileSync(path, 'utf8')))));
});
