/** `word` as sh must be given it to read one word with nothing expanded. */
export function quote(word: string): string {
  return isPlain(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

// As the first word of a command, a bare `name=value` would be an assignment.
function isPlain(word: string): boolean {
  return /^[\w@%+=:,./-]+$/.test(word) && !/^(=|\w+\+?=)/.test(word);
}
