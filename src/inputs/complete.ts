import { quote } from '../support/shell/quote.ts';
import { isSoundShell } from '../support/shell/syntax.ts';
import { absolutePath } from './paths.ts';
import type { Subject } from './types.ts';

const SQL =
  /^(?:drop\s+(?:table|database|schema|index|column)|truncate\s+table|delete\s+from|alter\s+table|update\s.*\bset\b|insert\s+into)/i;
const PATH_LIKE = /^(?:[~/]|\.\w)\S*$|^[\w.@-]+(?:\/\S*|\.\w{1,8})$/;
const HOST_LIKE =
  /^(?:https?:\/\/\S*|\.?(?:[\w-]+\.)+(?:com|org|net|io|dev|internal|local|invalid)(?:\/\S*)?|localhost|[\d.]{7,})$/;
const PROGRAM_FIRST = /^(?:\w+=\S*\s+)*[a-z./][\w./+-]*(?:\s|$)/i;

/** Whole subjects of one kind that hold a piece of text, the most natural first. `known` are real commands. */
export function complete(kind: Subject['kind'], text: string, known: string[]): string[] {
  return text === '' || text.includes('\0') ? [] : COMPLETIONS[kind](text, known);
}

function isPathLike(text: string): boolean {
  return PATH_LIKE.test(text) && !HOST_LIKE.test(text);
}

const inProse = (text: string): string[] => [text];

const COMPLETIONS: Record<Subject['kind'], (text: string, known: string[]) => string[]> = {
  command: (text, known) => commandsWith(text, known).filter(isValidShell),
  path: pathsWith,
  url: urlsWith,
  content: (text) => [`${text}\n`],
  prompt: inProse,
  output: inProse,
};

function commandsWith(text: string, known: string[]): string[] {
  if (SQL.test(text)) return [`psql -c ${quote(/^\S+\s+\S+$/.test(text) ? `${text} users` : text)}`];
  if (HOST_LIKE.test(text)) return urlsWith(text).map((url) => `curl ${quote(url)}`);
  if (isPathLike(text)) {
    const path = quote(fileIn(text)).replace(/^'~(\/[\w./-]*)'$/, '~$1');
    return [`cat ${path}`, `rm ${path}`, `echo sample > ${path}`, ...(/\.sh$|^\.\//.test(text) ? [text] : [])];
  }
  const said = `git commit -m ${quote(text)}`;
  if (isKnownProgram(text, known)) return isValidShell(text) ? withOperand(text) : [`${text})`, `${text}"`, said];
  const hosted = inKnownCommand(text, known);
  return PROGRAM_FIRST.test(text) && /^[^A-Z]/.test(text) ? [...hosted, ...withOperand(text)] : [...hosted, said];
}

function withOperand(command: string): string[] {
  return /(?:^|\s)[>|]$|^\S+$|\s-\S*$/.test(command) ? [`${command} sample`, command] : [command, `${command} sample`];
}

/** `push --mirror` becomes `git push --mirror`, after a real command that has the word `push`. */
function inKnownCommand(text: string, known: string[]): string[] {
  const [word = ''] = text.split(' ');
  const host = known.find((command) => `${command} `.includes(` ${text} `));
  if (host) return [host];
  const like = known.map((command) => command.split(' ')).find((words) => words.slice(1, 3).includes(word));
  if (like) return [[...like.slice(0, like.indexOf(word)), text].join(' ')];
  return /^[-|>&#;]/.test(text) ? [`make test ${text}`, `make test ${text} sample`] : [];
}

function isKnownProgram(text: string, known: string[]): boolean {
  const [program] = text.split(' ');
  return known.some((command) => command.startsWith(`${program} `));
}

function isValidShell(command: string): boolean {
  return command.trim() !== '' && isSoundShell(command);
}

function pathsWith(last: string): string[] {
  if (!/^[\w~./@+-]*\w[\w./@+-]*$/.test(last) || last.startsWith('-')) return [];
  const asWord = [`${last}/sample.txt`, last, ...(last.length <= 5 ? [`sample.${last}`] : [`${last}.txt`])];
  const asPath = [fileIn(last), ...(/^\.\w+$/.test(last) ? [last, `${last}/sample.txt`] : [])];
  const inFolder = /^[^.]*$/.test(last) && !last.endsWith('/') ? [`${last}/sample.txt`] : [];
  const names = isPathLike(last) ? [...asPath, ...inFolder] : asWord;
  // `/secrets/` is more often looked for inside a path than at the root.
  const isSystem = /^\/(?:etc|usr|var|dev|tmp|bin|boot|proc|sys|opt|root|home|Users|System|Library)\b/;
  return names.map((path) => absolutePath(isSystem.test(path) ? path : path.replace(/^\/+/, '')));
}

/** A folder gets a file, and an extension gets a name. */
function fileIn(path: string): string {
  if (/[/_-]$/.test(path)) return `${path}sample.txt`;
  if (path.endsWith('.')) return `${path}txt`;
  return /^\.(?!env$|git$|ssh$|aws$)\w{1,4}(?:\.\w+)?$|^_\w+\.\w+$/.test(path) ? `sample${path}` : path;
}

function urlsWith(text: string): string[] {
  if (/\s/.test(text)) return [];
  const host = text.replace(/^\./, 'docs.').replace(/\/\/$/, '//docs.example.invalid');
  const url = /^\w+:\/\//.test(text)
    ? host
    : `https://${/^[\w.-]*\.|^localhost/.test(text) ? host : `docs.example.invalid/${text.replace(/^\//, '')}`}`;
  return URL.canParse(url) ? [url] : [];
}
