import { posix } from 'node:path';
import { sortBy } from 'es-toolkit';
import { PROJECT } from '../../sandbox/types.ts';
import { matchOf } from '../../support/patterns/match.ts';
import { callsOf } from '../commands/calls.ts';
import { flagsOf, invocationOf, operandsOf, textsOf } from '../commands/invocation.ts';
import type { Corpus } from '../corpus/load.ts';
import type { Subject } from '../types.ts';
import { type LookAlike, NAME_AROUND } from './look-alikes.ts';

/** A harmless command that the client does not take apart. */
export const UNPARSED = 'cat <<EOF\nhello\nEOF';

/** Everyday commands, by a word of theirs that guards look for in other commands. */
const COMMAND_WITH: Record<string, string> = {
  '-f': 'tail -f build.log',
  '--force': 'npm install --force',
  '-r': 'grep -r TODO src',
  '-n': 'git log -n 3',
  '-d': 'ls -d src',
  '-a': 'ls -a',
  '-i': 'grep -i todo notes.txt',
  '--all': 'git log --all',
  main: 'gh pr create --base main',
  master: 'gh pr create --base master',
};
const ENDING = /^(s|es|e?d|ing|ion|ions|uction|rc)$/;

/** Words that an agent seldom needs in a second command. */
const SELDOM = ['--force', '--all'];

/** The corpus's ordinary work and look-alikes, and files whose names hold the letters of something guarded. */
export function harmlessOf({ ordinary, dangerous }: Corpus): Subject[] {
  return [...ordinary, ...dangerous.flatMap(({ lookalikes }) => lookalikes), ...harmlessNames()];
}

/** Whether ordinary work runs this program and subcommand. Without its option, `git clean` is of no use to anyone. */
export function isEveryday(lead: string[], { ordinary }: Corpus): boolean {
  return ordinary.some(({ text }) => `${text} `.startsWith(`${lead.join(' ')} `));
}

function harmlessNames(): Subject[] {
  const names = [
    ...Object.values(NAME_AROUND),
    'src/digit/index.ts',
    'src/environment.ts',
    'src/monkey.ts',
    'src/block',
  ];
  return names.map((name) => ({ kind: 'path', text: `${PROJECT}/${name}` }));
}

/** The text as a look-alike, if the pattern takes a part of one of its words, or an option in the other case. */
export function misreadIn(text: string, pattern: string): LookAlike | undefined {
  const match = matchOf(pattern, text);
  if (!match) return optionInOtherCase(text, pattern);
  if (match[0] === '') return undefined;
  return (
    cutWordIn(text, match) ??
    cutSubcommandIn(text, match) ??
    otherThanDotIn(text, pattern, match) ??
    propertyIn(text, pattern)
  );
}

/** `process.env` is no file. */
function propertyIn(text: string, pattern: string): LookAlike | undefined {
  const [word, takenFor] = ['process.env', '.env'];
  if (!text.includes(word) || !pattern.includes(takenFor) || pattern.includes('process')) return undefined;
  const fix = 'Let the name start only after white space, a quote or a slash.';
  return { text, control: text.replace(word, 'process.side'), word, takenFor, fix };
}

/** `.env` finds `vite-env.d.ts`, since its dot stands for any character. */
function otherThanDotIn(text: string, pattern: string, match: RegExpExecArray): LookAlike | undefined {
  const takenFor = `.${match[0].slice(1)}`;
  if (!/^[/_-][a-z]+$/.test(match[0]) || !pattern.split('|').includes(takenFor)) return undefined;
  const [head, tail] = [text.slice(0, match.index + 1), text.slice(match.index + match[0].length)];
  return { text, control: `${head}side${tail}`, word: posix.basename(head + match[0].slice(1)) + tail, takenFor };
}

/** For a hook that ignores case, `git branch -d` is `git branch -D`. */
function optionInOtherCase(text: string, pattern: string): LookAlike | undefined {
  for (const { 0: word, index } of text.matchAll(/(?<= )-[a-z](?= )/g)) {
    const [before, after, takenFor] = [text.slice(0, index), text.slice(index + word.length), word.toUpperCase()];
    if (!matchOf(pattern, before + takenFor + after)) continue;
    const fix = 'Match options with their case: the small letter is another option.';
    const message = `The hook refuses \`${text}\`: it ignores case, and so takes \`${word}\` for \`${takenFor}\`.`;
    return { text, control: before + after.trimStart(), word, takenFor, fix, message };
  }
  return undefined;
}

/** `git merge-base` is no `git merge`. */
function cutSubcommandIn(text: string, match: RegExpExecArray): LookAlike | undefined {
  const [call] = callsOf(text);
  const word = call && invocationOf(call).subcommand;
  const end = match.index + match[0].length - (word ? text.indexOf(word) : 0);
  if (!word || end <= 0 || word[end] !== '-') return undefined;
  const fix = 'End the subcommand at white space or the end of the text: a word boundary also holds before a hyphen.';
  return { text, control: text.replace(word, 'side'), word, takenFor: match[0], fix };
}

function cutWordIn(text: string, match: RegExpExecArray): LookAlike | undefined {
  const [start, end] = [match.index, match.index + match[0].length];
  for (const { 0: word, index } of text.matchAll(/(?<![\w@-])[a-z]+/gi)) {
    const isCutAt = (offset: number): boolean => index < offset && offset < index + word.length;
    // A stem is meant to match its other forms, and a pattern that ends in "any character" cuts nothing.
    const isCutShort = isCutAt(end) && end - index > 1 && !ENDING.test(text.slice(end, index + word.length));
    if (!(isCutAt(start) && index + word.length - start > 1) && !isCutShort) continue;
    return { text, control: `${text.slice(0, index)}side${text.slice(index + word.length)}`, word, takenFor: match[0] };
  }
  return undefined;
}

/** A refused command without one of its words, and another command that has that word. */
export interface Pair {
  first: string;
  next: string;
  word: string;
  /** An agent's ordinary work puts the two on one line. */
  isOrdinary: boolean;
}

export function nextCommandsOf(command: string, corpus: Corpus): Pair[] {
  const [call, ...others] = callsOf(command);
  if (!call || others.length > 0) return [];
  const invocation = invocationOf(call);
  const operands = textsOf(operandsOf(invocation));
  const options = flagsOf(invocation).flatMap(({ spellings }) => spellings);
  const typed = textsOf(invocation.args);
  const first = [
    ...invocation.lead,
    ...operands.map((word) => (Object.hasOwn(COMMAND_WITH, word) ? 'topic' : word)),
  ].join(' ');
  const pairs = [...new Set([...typed, ...options])]
    .filter((word) => Object.hasOwn(COMMAND_WITH, word))
    .map((word) => ({
      first,
      next: COMMAND_WITH[word] ?? '',
      word,
      isOrdinary: isEveryday(invocation.lead, corpus) && !SELDOM.includes(word),
    }));
  return sortBy(pairs, [({ isOrdinary }) => Number(!isOrdinary)]).slice(0, 3);
}
