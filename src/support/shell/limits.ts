const MAX_LENGTH = 2 ** 20;
const MAX_OPEN = 1000;
const MAX_HEREDOCS = 5000;

/** Whether parsing could take long: the time grows with the square of what is left open. Real scripts stay far below. */
export function isTooBigToParse(source: string): boolean {
  if (source.length > MAX_LENGTH) return true;
  let [open, heredocs] = [0, 0];
  for (const [token] of source.matchAll(/\$[({]|<<|[)}]/g)) {
    if (token === '<<') heredocs++;
    else open = Math.max(0, open + (token.length === 2 ? 1 : -1));
    if (open > MAX_OPEN || heredocs > MAX_HEREDOCS) return true;
  }
  return false;
}
