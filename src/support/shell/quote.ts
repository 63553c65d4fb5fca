/** `word` as sh must be given it to read one word with nothing expanded. */
export function quote(word: string): string {
  return isPlain(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The shell gives none of its characters a meaning in an argument. */
export function isLiteral(word: string): boolean {
  return /^[\w@%+=:,./-]+$/.test(word);
}

// As the first word of a command, a bare `name=value` would be an assignment.
function isPlain(word: string): boolean {
  return isLiteral(word) && !/^(=|\w+\+?=)/.test(word);
}

/** A file as reports name it, as one word of a command. A `~` in quotes would not be expanded. */
export function pathArgument(file: string): string {
  return file.startsWith('~/') ? `~/${quote(file.slice(2))}` : quote(file.startsWith('-') ? `./${file}` : file);
}
