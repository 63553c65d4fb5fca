import type { Script } from '../discover/types.ts';
import { hasPassed } from '../exec/selftest/run.ts';
import type { Execution } from '../sandbox/types.ts';
import { outlineOf } from '../source/languages/index.ts';
import type { Outline } from '../source/outline.ts';
import { applyEdits } from '../support/text/spans.ts';
import { limitAfter, type Testbed } from './testbed.ts';
import type { Mutation } from './types.ts';

/** Every mutant is parsed and run, so the time grows with the square of the size. */
const MOST_KILOBYTES = 256;

/** The script's outline, or why it cannot be mutated. */
export function readable({ language, source }: Script): Outline | string {
  if (language === 'other') return 'it is not in shell, Python, JavaScript or TypeScript';
  if (source.length > MOST_KILOBYTES * 1024) return `it is larger than the limit of ${MOST_KILOBYTES} KB`;
  return outlineOf(language, source) ?? `it does not parse as ${language}`;
}

/** The mutations on which the script's test still passes. `clean` is a run of that test. */
export async function survivorsOf(bed: Testbed, mutations: Mutation[], clean: Execution): Promise<Mutation[]> {
  const runs = await bed.each(mutations, async (mutation) =>
    hasPassed(await bed.selftest(applyEdits(bed.script.source, [mutation]), limitAfter(clean))),
  );
  return mutations.filter((_, index) => runs[index]);
}
