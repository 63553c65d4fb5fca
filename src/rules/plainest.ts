import { sortBy } from 'es-toolkit';
import type { RunResult } from '../exec/types.ts';

/** The runs that make the best examples first: those with nothing made up, and then the shortest inputs. */
export function plainestFirst(results: RunResult[]): RunResult[] {
  return sortBy(results, [({ input }) => Number(input.invented ?? false), ({ input }) => JSON.stringify(input).length]);
}
