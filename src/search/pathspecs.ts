import { basename } from 'node:path';
import type { Trace } from '../exec/trace/types.ts';
import { distinct } from '../support/lists.ts';

const MOST_FILES = 2;

/** Files that git would list for the hook, where it asks only about some: `git diff -- '*.ts' docs/`. */
export function filesForPathspecs({ programs }: Trace): string[] {
  const pathspecs = programs.flatMap(({ argv }) =>
    basename(argv[0] ?? '') === 'git' && argv.includes('--') ? argv.slice(argv.indexOf('--') + 1) : [],
  );
  const files = pathspecs
    .filter((pathspec) => /^[\w*][\w*./-]*$/.test(pathspec) && !pathspec.includes('..'))
    .map((pathspec) => pathspec.replaceAll('**/', '').replace(/\*+/g, 'sample'))
    .map((path) => (/\.\w+$/.test(path) ? path : `${path.replace(/\/$/, '')}/sample.txt`));
  return distinct(files).slice(0, MOST_FILES);
}
