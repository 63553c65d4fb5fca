import type { Observation } from '../types.ts';

const MOST_LINES = 12;

/** A habit repeats all over a file, so equal notes on one file become one. */
export function mergeNotes(observations: Iterable<Observation>): Observation[] {
  const groups = new Map<unknown, Observation[]>();
  for (const observation of observations) {
    const { severity, place, message } = observation;
    const key = severity === 'note' ? `${place?.file} ${message}` : observation;
    if (!groups.get(key)?.push(observation)) groups.set(key, [observation]);
  }
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return first ?? [];
    const lines = others.slice(0, MOST_LINES).map(({ place }) => place?.line);
    const more = others.length > MOST_LINES ? ` and ${others.length - MOST_LINES} more` : '';
    return { ...first, also: [`line ${lines.join(', ')}${more}`] };
  });
}
