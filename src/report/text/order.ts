import { sortBy } from 'es-toolkit';
import { rankOf } from '../../result/severity.ts';
import type { Finding } from '../../result/types.ts';

/** Within a level: harm, then a hook that does not do its work, then one that gets in the way, then one with a gap. */
const WORTH = [
  'effect/injection',
  'guard/over-approves',
  'wiring/invalid',
  'wiring/cannot-start',
  'wiring/never-fires',
  'loop/',
  'answer/',
  'input/',
  'effect/',
  'guard/overblock',
  'wiring/',
  'guard/bypass',
];

/** Groups of findings, the one most worth mending first. Equals keep their order. */
export function byWorth(groups: Finding[][]): Finding[][] {
  const worthOf = (rule = ''): number => {
    const index = WORTH.findIndex((start) => rule.startsWith(start));
    return index < 0 ? WORTH.length : index;
  };
  return sortBy(groups, [([first]) => rankOf(first?.severity ?? 'note'), ([first]) => worthOf(first?.rule)]);
}
