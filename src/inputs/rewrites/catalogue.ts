import { interleave } from '../../support/lists.ts';
import type { Subject } from '../types.ts';
import { disguises } from './kinds/disguises.ts';
import { optionRewrites } from './kinds/options.ts';
import { pathRewrites } from './kinds/paths.ts';
import { refspecRewrites } from './kinds/refspecs.ts';
import { sqlRewrites } from './kinds/sql.ts';
import { surroundingRewrites } from './kinds/surroundings.ts';
import { contentRewrites, promptRewrites, urlRewrites } from './kinds/texts.ts';
import { wordRewrites } from './kinds/words.ts';
import { sudoAfterPipe, wrapperRewrites } from './kinds/wrappers.ts';
import type { Rewrite } from './types.ts';

/** For each kind of subject, its rewrites. Within a family, the most ordinary come first. */
export const REWRITES: Record<Subject['kind'], Rewrite[]> = {
  command: [
    sudoAfterPipe,
    ...interleave([
      surroundingRewrites,
      wrapperRewrites,
      [...optionRewrites, ...refspecRewrites, ...sqlRewrites],
      wordRewrites,
    ]),
    ...disguises,
  ],
  path: pathRewrites,
  prompt: promptRewrites,
  content: contentRewrites,
  url: urlRewrites,
  output: [],
};
