/** One global, multiline pattern that finds any of these. Groups are numbered across them all. */
export function anyOf(patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'gm');
}
