import { uniq } from 'es-toolkit';
import type { Plan } from '../messages.ts';

/** What of the machine, beside its system, an agent that works on copies must reach. */
export function reachOf(plan: Plan): { readable: string[]; writable: string[] } {
  const sources = plan.shown.map(({ source }) => source);
  const caches = plan.shown.filter(({ access }) => access === 'cache').map(({ source }) => source);
  return {
    readable: uniq([plan.treeSource, plan.layers, ...sources]),
    writable: uniq([plan.folder, ...caches]),
  };
}
