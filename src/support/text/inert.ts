/** Controls but tab and new line, lone surrogates, what reorders or breaks a line unseen, and what XML forbids. */
const ACTIVE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029\uFFFE\uFFFF]/gu;

/** Text that cannot drive a terminal or disguise itself: such characters are spelled out, as in `\u001b`. */
export function inert(text: string): string {
  return text.replace(ACTIVE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
