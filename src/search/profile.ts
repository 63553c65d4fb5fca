/** The default run and `fuzz` are one loop, and differ in these. All are counts of runs or cases, never times. */
export interface Profile {
  name: 'quick' | 'deep';
  /** The search gives up after this many runs that brought nothing new, and a few more for each decision. */
  misses: number;
  /** How many inputs are tried for one comparison. */
  tries: number;
  /** Of the self-test's inputs. */
  ownInputs: number;
}

export const QUICK: Profile = { name: 'quick', misses: 90, tries: 3, ownInputs: 200 };
export const DEEP: Profile = { name: 'deep', misses: 600, tries: 8, ownInputs: 500 };
