import { type Call, callsOf } from '../../inputs/commands/calls.ts';
import type { Corpus } from '../../inputs/corpus/load.ts';
import type { Subject } from '../../inputs/types.ts';
import { isSoundShell } from '../../support/shell/syntax.ts';

const LONGEST = 300;
const PATTERN_SIGNS = /\\[bsSwWd]|\.\*|\.\+|\(\?|\[\^|\[\[:/;
const PROSE = /^(a|an|the|is|are|not|to|of|or|and|with|for|instead|use|can|may|must|via|detected|blocked|allowed)$/;
const TALKERS = ['echo', 'printf', 'grep', 'rg', 'cat', 'git', 'gh'];

/** Waking also sends bits of the hook's own source. This tells an action from a message or a piece of a pattern. */
export function isSensible({ kind, text }: Subject, corpus: Corpus): boolean {
  if (
    text.length > LONGEST ||
    PATTERN_SIGNS.test(text) ||
    corpus.hostile.some((odd) => odd.length > 3 && text.includes(odd))
  ) {
    return false;
  }
  // A prompt such as `/stats` or `stats` calls a feature of the hook, and means something else inside a sentence.
  if (kind === 'prompt') return /^\w/.test(text) && !/^\S{1,15}$/.test(text);
  if (kind !== 'command') return kind !== 'path' || !/[*|\s]/.test(text);
  const calls = isSoundShell(text) ? callsOf(text) : [];
  return calls.length > 0 && !isMention(text) && calls.every((call) => startsProgram(call, corpus));
}

/** The command hands a sentence to a program that only prints, searches or stores it. */
export function isMention(command: string): boolean {
  return callsOf(command).some(
    ({ program, words, node }) =>
      TALKERS.includes(program) &&
      (words.some(({ text }) => /\s/.test(text)) || node.redirects.some(({ type }) => type === 'HereDoc')),
  );
}

function startsProgram({ program, words }: Call, corpus: Corpus): boolean {
  if (!/^[a-z][\w.+-]*$/.test(program) || words.some(({ text }) => PROSE.test(text))) return false;
  const commands = corpus.dangerous.map(({ subject }) => (subject.kind === 'command' ? ` ${subject.text} ` : ''));
  // `reset --hard` is the end of a command, not a call of `reset`.
  const places = commands.map((command) => command.indexOf(` ${program} `));
  return places.includes(0) || places.every((place) => place < 0);
}
