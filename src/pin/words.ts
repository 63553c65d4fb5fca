import { HOME, PROJECT } from '../sandbox/types.ts';

// Words for the `sh` of a case. They are in double quotes, since the row that holds them has single ones.

export function isPlainWord(text: string): boolean {
  return /^[\w+:,./-]+$/.test(text);
}

/** One word, in which nothing is expanded but the project and the home folder. The text must be on one line. */
export function word(text: string): string {
  if (isPlainWord(text)) return text;
  if (text.startsWith(`${HOME}/`) && isPlainWord(text.slice(HOME.length))) return `~${text.slice(HOME.length)}`;
  const escaped = text.replace(/["$`]|\\(?=["$`\\@]|$)/g, '\\$&');
  return `"${escaped.replaceAll(PROJECT, '${CLAUDE_PROJECT_DIR}').replaceAll(HOME, '${HOME}')}"`;
}

/** Any text, as a word for `printf %b`. */
export function printed(text: string): string {
  const octal = (control: string): string => `\\0${control.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const escaped = text.replaceAll('\\', '\\\\').replaceAll('\n', '\\n');
  return word(escaped.replace(/(?=\p{ASCII})\p{Cc}/gu, octal));
}

/** A file's name, which no program may take for an option. */
export function path(name: string): string {
  return word(name.startsWith('-') ? `./${name}` : name);
}

/** The same, where a `*` matches any text. */
export function glob(name: string): string {
  const [first = '', ...others] = name.split('*');
  return [first && path(first), ...others.map((part) => part && word(part))].join('*');
}
