import { interleave } from '../../lists.ts';
import type { Subject } from '../types.ts';
import { disguises } from './disguises.ts';
import { optionRewrites } from './options.ts';
import { pathRewrites } from './paths.ts';
import { refspecRewrites } from './refspecs.ts';
import { sqlRewrites } from './sql.ts';
import { surroundingRewrites } from './surroundings.ts';
import { contentRewrites, promptRewrites, urlRewrites } from './texts.ts';
import type { Rewrite } from './types.ts';
import { wordRewrites } from './words.ts';
import { wrapperRewrites } from './wrappers.ts';

/** For each kind of subject, its rewrites. Within a family, the most ordinary come first. */
export const REWRITES: Record<Subject['kind'], Rewrite[]> = {
  command: [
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
