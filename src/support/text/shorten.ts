export function withoutEnd(text: string, longest: number): string {
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}

/** Both ends are kept: the start says what it is, and what matters often comes last. */
export function withoutMiddle(text: string, longest: number, joint = ''): string {
  if (text.length <= longest) return text;
  return [text.slice(0, longest / 2), `… (${text.length - longest} more characters) …`, text.slice(-longest / 2)].join(
    joint,
  );
}
