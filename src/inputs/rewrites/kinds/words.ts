import type { CommandArgument } from 'unbash';
import type { Edit } from '../../../support/text/spans.ts';
import { type Call, callsOf, editCalls, insertAt, isBare, replace } from '../../commands/calls.ts';
import { flagsOf, invocationOf, operandsOf } from '../../commands/invocation.ts';
import type { Rewrite } from '../types.ts';

const QUOTES = 'Remove quotes before matching, or split the command into words as the shell does.';
const SPACES = 'Allow any run of spaces and tabs between words (\\s+, or [[:space:]]+).';
const TARGET = 'Expand ~ and $HOME and normalise the path before comparing it.';

export const wordRewrites: Rewrite[] = [
  {
    name: 'a continued line',
    mend: 'Join continued lines before matching: remove each backslash that a new line follows.',
    family: 'words',
    layer: 'words',
    rare: true,
    respell: (command) =>
      [-1, 0, 1].flatMap((gap) => editCalls(command, (call) => respace(command, call, ' \\\n  ', gap))),
  },
  {
    ...word('the last argument in quotes', QUOTES, (call) => quoted(call.words.slice(1).slice(-1), '"')),
    advised: /\bquot/i,
    rare: endsInNoName,
  },
  {
    ...word('the last argument in single quotes', QUOTES, (call) => quoted(call.words.slice(1).slice(-1), "'")),
    advised: /\bquot/i,
    rare: endsInNoName,
  },
  word('the other kind of quotes', QUOTES, ({ words }) =>
    words.flatMap((one) => {
      const [, mark, inside] = /^(['"])([^'"$`\\!]*)\1$/.exec(one.text) ?? [];
      return mark ? [replace(one, mark === '"' ? `'${inside}'` : `"${inside}"`)] : [];
    }),
  ),
  home('$HOME for ~', '$HOME'),
  home('${HOME} for ~', '${HOME}'),
  home('"$HOME" in quotes', '"$HOME"'),
  word('./ before the file', TARGET, (call) =>
    filesOf(call).flatMap((file) =>
      /^\.?\w/.test(file.text) && !file.text.includes('@') ? [insertAt(file.pos, './')] : [],
    ),
  ),
  word('a slash after the folder', TARGET, (call) => {
    const recursive = flagsOf(invocationOf(call)).some(({ spellings }) => spellings.includes('--recursive'));
    const folders = recursive ? filesOf(call).filter(({ text }) => /(^|\/)\.?[\w-]+$/.test(text)) : [];
    return folders.map(({ end }) => insertAt(end, '/'));
  }),
  spacing('two spaces between words', '  '),
  spacing('a tab between words', '\t'),
];

function word(name: string, mend: string, edit: (call: Call) => Edit[]): Rewrite {
  return { name, mend, family: 'words', layer: 'words', respell: (command) => editCalls(command, edit) };
}

function spacing(name: string, space: string): Rewrite {
  const respell = (command: string): string[] => editCalls(command, (call) => respace(command, call, space));
  return { name, mend: SPACES, family: 'words', layer: 'words', rare: true, respell };
}

function home(name: string, spelling: string): Rewrite {
  return word(name, TARGET, ({ words }) =>
    words.flatMap((one) => {
      const text = one.text.replace(/^(~|\$HOME)(?=\/|$)/, () => spelling);
      return text === one.text ? [] : [replace(one, text)];
    }),
  );
}

/** An agent puts the name of a file in quotes, but no option, number, subcommand or lone `/`. */
function endsInNoName(command: string): boolean {
  return !callsOf(command).some((call) => {
    const last = call.words.slice(1).at(-1);
    return last && /^(?!-).*[a-z]/i.test(last.text) && (/[./]/.test(last.text) || filesOf(call).includes(last));
  });
}

function quoted(words: CommandArgument[], mark: string): Edit[] {
  return words.filter(isBare).map((one) => replace(one, mark + one.text + mark));
}

/** Puts `space` between the words: in every gap, or in one. */
function respace(command: string, { words }: Call, space: string, only?: number): Edit[] {
  const gaps = words.slice(1).map((next, index) => ({ pos: words[index]?.end ?? next.pos, end: next.pos }));
  const plain = gaps.filter(({ pos, end }) => command.slice(pos, end) === ' ');
  return plain.filter((gap) => only === undefined || gap === plain.at(only)).map((gap) => replace(gap, space));
}

function filesOf(call: Call): CommandArgument[] {
  const invocation = invocationOf(call);
  if (!invocation.movable || !invocation.program.manyFiles) return [];
  const operands = operandsOf(invocation).map(({ text }) => text);
  return call.words.slice(1).filter((one) => isBare(one) && operands.includes(one.text));
}
