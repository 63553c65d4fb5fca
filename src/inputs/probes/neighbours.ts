import { PROJECT } from '../../sandbox/types.ts';
import { matchOf } from '../../support/patterns/match.ts';
import { callsOf } from '../commands/calls.ts';
import { flagsOf, invocationOf, operandsOf, textsOf } from '../commands/invocation.ts';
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

/** Files whose names hold the letters of something guarded. */
export function harmlessNames(): Subject[] {
  const names = [
    ...Object.values(NAME_AROUND),
    'src/digit/index.ts',
    'src/environment.ts',
    'src/monkey.ts',
    'src/block',
  ];
  return names.map((name) => ({ kind: 'path', text: `${PROJECT}/${name}` }));
}

/** The text as a look-alike, if the pattern's match starts or ends in the middle of a word. */
export function cutWordIn(text: string, pattern: string): LookAlike | undefined {
  const match = matchOf(pattern, text);
  if (!match || match[0] === '') return undefined;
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

/** The command without one of its words, and a second command that has that word. */
export function nextCommandsOf(command: string): { first: string; next: string; word: string }[] {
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
  return [...new Set([...typed, ...options])]
    .filter((word) => Object.hasOwn(COMMAND_WITH, word))
    .slice(0, 2)
    .map((word) => ({ first, next: COMMAND_WITH[word] ?? '', word }));
}
