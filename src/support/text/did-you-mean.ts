import { closest, distance } from 'fastest-levenshtein';

/** ` Did you mean "x"?` where one of the known words is a near miss, or else nothing. */
export function didYouMean(word: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const typed = word.slice(0, 200).toLowerCase();
  const lowered = known.map((candidate) => candidate.toLowerCase());
  const nearest = closest(typed, lowered);
  const isNear = distance(typed, nearest) <= Math.max(2, nearest.length / 3);
  return isNear ? ` Did you mean "${known[lowered.indexOf(nearest)]}"?` : '';
}

/** The near miss, or else all the known words. */
export function meantOrKnown(word: string, known: readonly string[]): string {
  return didYouMean(word, known) || ` Known: ${known.join(', ')}.`;
}
