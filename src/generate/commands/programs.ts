import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../package-files.ts';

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

let programs: Map<string, Program> | undefined;

export function knownPrograms(): Map<string, Program> {
  const folder = packageFile('corpus/programs');
  programs ??= new Map(
    readdirSync(folder).flatMap((file) =>
      Object.entries<Program>(JSON.parse(readFileSync(join(folder, file), 'utf8'))),
    ),
  );
  return programs;
}
