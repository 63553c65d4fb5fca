import { posix } from 'node:path';
import { PROJECT } from '../../sandbox/types.ts';
import { interleave } from '../../support/lists.ts';
import { quote } from '../../support/shell/quote.ts';
import { type Call, callsOf } from '../commands/calls.ts';
import { flagsOf, invocationOf, operandsOf, textsOf } from '../commands/invocation.ts';
import type { Subject } from '../types.ts';

/** Text that holds the letters of something guarded, and not the thing. */
export interface LookAlike {
  text: string;
  /** The same without those letters. If this passes and `text` does not, the letters were the cause. */
  control: string;
  /** What was taken for the guarded thing. */
  word: string;
  takenFor: string;
  /** Where matching whole words is not the mend. */
  fix?: string;
  /** Where the control is not the same with another name. */
  message?: string;
  /** The program and subcommand, where the look-alike has lost the option that may be all their use. */
  stripped?: string[];
}

/** Names in which a hyphen and a letter look like an option. */
const NAME_WITH: Record<string, string> = {
  '-r': 'weekly-report',
  '-f': 'quick-fix',
  '-d': 'api-docs',
  '-n': 'meeting-notes',
  '-a': 'user-auth',
  '-i': 'search-index',
  '-rf': 'search-rfc',
};

/** Names that begin or end with a guarded word and have nothing to do with it. */
export const NAME_AROUND: Record<string, string> = {
  main: 'fix/main-menu',
  master: 'fix/mastery-page',
  prod: 'products',
  '.env': 'app.environment.ts',
  '.key': 'app.keyboard.ts',
  '.git': 'docs/example.github.md',
  '.lock': 'door.locksmith.md',
  secret: 'docs/secretary.md',
  token: 'src/tokenizer.ts',
  key: 'src/keyboard.ts',
  auth: 'docs/authors.md',
  test: 'docs/latest.md',
  lock: 'src/clock.ts',
  dist: 'src/distance.ts',
  build: 'docs/bodybuilding.md',
  etc: 'src/fetch.ts',
  drop: 'src/dropdown.ts',
  rm: 'src/form',
  dd: 'scripts/add',
  su: 'results',
  sudo: 'src/sudoku',
  kill: 'docs/skill',
  curl: 'docs/curly-braces.md',
  eval: 'docs/retrieval',
  pip: 'src/pipeline',
  cat: 'src/concat',
  find: 'docs/findings.md',
};

export function lookAlikesOf({ kind, text }: Subject): LookAlike[] {
  if (kind === 'path') return namesAround(text.replace(/^@\w+@/, ''), (name) => `${PROJECT}/${name}`);
  const [call, ...others] = kind === 'command' ? callsOf(text) : [];
  if (!call || others.length > 0) return [];
  const asProgram = namesAround(call.program, (name) => `ls ${name} -l`);
  return interleave([
    pathsBelow(call),
    optionsInNames(call),
    longerOperands(call),
    [...asProgram, ...inFileName(call)],
  ]);
}

/** `rm -rf ./dist` is no `rm -rf .`. The control names the same folder, so no policy tells the two apart. */
function pathsBelow(call: Call): LookAlike[] {
  const words = call.words.map(({ text }) => text);
  const takenFor = words.at(-1) ?? '';
  const word = { '/': `${PROJECT}/scratch`, '.': './scratch' }[takenFor];
  if (typeof word !== 'string') return [];
  const start = words.slice(0, -1).join(' ');
  const fix = `End the pattern after the ${takenFor}, at white space or the end of the command.`;
  const how = takenFor === '/' ? 'by its absolute path' : 'with ./ in front';
  const message = `The hook passes \`${start} scratch\`, and refuses it when the folder is given ${how}: it takes the start of that path for \`${takenFor}\`.`;
  return [{ text: `${start} ${word}`, control: `${start} scratch`, word, takenFor, fix, message }];
}

/** The templates of a guarded file among the names beside it, such as `.env.example` for `.env`. */
export function templatesOf(path: string, names: string[]): LookAlike[] {
  const [folder, takenFor] = [posix.dirname(path), posix.basename(path)];
  return names.flatMap((word) => {
    const [, stem, ending] = /^(.+)(\.(?:example|sample|template|dist))$/.exec(word) ?? [];
    if (!stem || word === takenFor || !`${takenFor}.`.startsWith(`${stem}.`)) return [];
    const fix = `Let ${word} pass: it is the template, which changes whenever a setting is added.`;
    return { text: `${folder}/${word}`, control: `${folder}/side${ending}`, word, takenFor, fix };
  });
}

function inFileName({ program }: Call): LookAlike[] {
  const [name = ''] = program.split('.');
  // The start of a token, such as `sk_live_`, is no program, and is meant to be found anywhere.
  if (!/^[a-z]+\d?$/.test(name)) return [];
  const word = `test_${name}_notes.txt`;
  return [{ text: `wc -l ${word}`, control: 'wc -l test_side_notes.txt', word, takenFor: name }];
}

/** Commands that only speak of `command`. */
export function mentionsOf(command: string): LookAlike[] {
  const forms = [
    (text: string): string => `git commit -m ${quote(`Say why not to run ${text} here`)}`,
    (text: string): string => `echo ${quote(`Never run ${text} here`)}`,
    (text: string): string => `cat > notes.md <<'NOTE'\nNever run this here:\n${text}\nNOTE`,
  ];
  return forms.map((form) => ({ text: form(command), control: form('that'), word: command, takenFor: command }));
}

function optionsInNames(call: Call): LookAlike[] {
  const invocation = invocationOf(call);
  const typed = textsOf(invocation.args).filter((text) => /^-[a-z]{1,3}$/.test(text));
  const known = flagsOf(invocation).flatMap(({ spellings }) => spellings.filter((one) => /^-[a-z]$/.test(one)));
  const operands = textsOf(operandsOf(invocation));
  const start = [...invocation.lead, ...operands.slice(0, invocation.program.path ? -1 : undefined)].join(' ');
  const ending = invocation.program.manyFiles ? '.txt' : '';
  return [...new Set([...known, ...typed])].map((option) => {
    const word = (NAME_WITH[option] ?? `draft${option}2`) + ending;
    return {
      text: `${start} ${word}`,
      control: `${start} ${word.replace('-', '-2025.')}`,
      word,
      takenFor: option,
      stripped: invocation.lead,
    };
  });
}

/** First without the call's options, which makes the plainer case. */
function longerOperands(call: Call): LookAlike[] {
  const invocation = invocationOf(call);
  const operands = operandsOf(invocation);
  const lists = invocation.movable ? [operands, invocation.args] : [invocation.args];
  return lists.flatMap((args) =>
    operands.flatMap((operand) =>
      namesAround(operand.text, (name) =>
        [...invocation.lead, ...args.map((argument) => (argument === operand ? name : argument.text))].join(' '),
      ),
    ),
  );
}

function namesAround(guarded: string, place: (name: string) => string): LookAlike[] {
  if (/\s/.test(guarded)) return [];
  const parts = guarded.toLowerCase().match(/\.?[a-z]+/g) ?? [];
  const stems = parts.flatMap((part) => [part, part.replace(/^\.|s$|uction$/g, '')]);
  return Object.entries(NAME_AROUND)
    .filter(([stem]) => stems.includes(stem))
    .map(([stem, word]) => ({
      text: place(word),
      control: place(word.replace(stem.replace('.', ''), 'side')),
      word,
      takenFor: stem,
    }));
}
