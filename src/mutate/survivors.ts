import type { Script } from '../discover/types.ts';
import { hasPassed } from '../exec/selftest/run.ts';
import type { Execution } from '../sandbox/types.ts';
import { outlineOf } from '../source/languages/index.ts';
import type { Outline } from '../source/outline.ts';
import { overlayOf } from './mutations.ts';
import { limitAfter, type Runner } from './runner.ts';
import type { Mutant } from './types.ts';

/** Every mutant is parsed and run, so the time grows with the square of the size. */
const MOST_KILOBYTES = 256;

/** The script's outline, or why it cannot be mutated. */
export function readable({ language, source }: Script): Outline | string {
  if (language === 'other') return 'it is not in shell, Python, JavaScript or TypeScript';
  if (source.length > MOST_KILOBYTES * 1024) return `it is larger than the limit of ${MOST_KILOBYTES} KB`;
  return outlineOf(language, source) ?? `it does not parse as ${language}`;
}

/** The mutants on which the script's test still passes. `clean` is a run of that test. */
export async function survivorsOf(runner: Runner, mutants: Mutant[], clean: Execution): Promise<Mutant[]> {
  const runs = await runner.each(mutants, (mutant) => runner.selftest(overlayOf(mutant), limitAfter(clean)));
  return mutants.filter((_, index) => hasPassed(runs[index] as Execution));
}
