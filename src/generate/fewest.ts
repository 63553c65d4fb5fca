import fc from 'fast-check';

/** A few of the parts, in their order, that `suffice`. All of them together are taken to. */
export async function fewest<T>(parts: T[], suffice: (kept: T[]) => Promise<boolean>): Promise<T[]> {
  if (parts.length === 0) return parts;
  const all = parts.map((_, index) => index);
  const pick = (indexes: number[]): T[] => parts.filter((_, index) => indexes.includes(index));
  // fast-check shrinks the whole list, given as its only example. It would take an error for a counterexample.
  const errors: unknown[] = [];
  const isTooFew = fc.asyncProperty(fc.subarray(all), async (kept) => {
    if (kept.length === all.length) return false;
    try {
      return errors.length > 0 || !(await suffice(pick(kept)));
    } catch (error) {
      errors.push(error);
      return true;
    }
  });
  const { counterexample } = await fc.check(isTooFew, { examples: [[all]], numRuns: 1, seed: 0 });
  if (errors.length > 0) throw errors[0];
  return pick(counterexample?.[0] ?? all);
}
