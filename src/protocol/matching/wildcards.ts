/** Whether the whole text fits a pattern in which `*` stands for anything and `\*` for a star. */
export function wildcardsMatch(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern
    .trim()
    .split(/(?<!\\)\*/)
    .map((piece) => piece.replaceAll('\\*', '*'));
  const last = rest.pop();
  if (last === undefined) return text === first;
  // `git *` also takes a bare `git`.
  if (rest.length === 0 && last === '' && `${text} ` === first) return true;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
