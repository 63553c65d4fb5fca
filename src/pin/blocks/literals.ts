/** JSON on one line, with a space after each colon and comma. */
export function spacedJson(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/(,?)\n */g, (_, comma) => (comma ? ', ' : ''));
}

/** A line as a string of Python or JavaScript, in which the double quotes of `sh` need no escapes. */
export function singleQuoted(line: string): string {
  return `'${line.replace(/['\\]/g, '\\$&')}'`;
}
