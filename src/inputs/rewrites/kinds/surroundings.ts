import { quote } from '../../../support/shell/quote.ts';
import { actsOnShell, callsOf } from '../../commands/calls.ts';
import type { Layer, Rewrite } from '../types.ts';

const CHAINED = 'Check every command of the line: after &&, ||, ; and |, and on each new line.';
const NESTED =
  'Look for the command anywhere in the text, with a word boundary, not only where a line or chain starts.';
const FOLLOWED = 'Do not tie the pattern to the end of the command: end it at white space or at one of ; & | ).';

export const surroundingRewrites: Rewrite[] = [
  around('cd in front', CHAINED, (command) => `cd . && ${command}`),
  around(
    'another line before it',
    'Check every line of the command, not only the first.',
    (command) => `pwd\n${command}`,
  ),
  after('another command after it', FOLLOWED, (command) => `${command} && echo done`),
  around(
    'a quoted string before it',
    'Read the command with a JSON parser, and keep checking after a quoted string.',
    (command) => `echo "starting" && ${command}`,
  ),
  around('a read-only command before it', CHAINED, (command) => `git status; ${command}`),
  after('2>&1 after it', FOLLOWED, (command) => `${command} 2>&1`),
  { ...apart(after('a pipe after it', FOLLOWED, (command) => `${command} | cat`)), advised: /\bpip(e|ing)\b|\| ?\w/i },
  after('a semicolon after it', FOLLOWED, (command) => `${command}; echo done`),
  around('a loop around it', NESTED, (command) => `for i in 1; do ${command}; done`),
  { ...apart(around('cd in a subshell', NESTED, (command) => `(cd . && ${command})`)), called: /sub-?shell/i },
  { ...apart(around('a subshell around it', NESTED, (command) => `(${command})`)), called: /sub-?shell/i, rare: true },
  {
    ...apart(around('bash -c', NESTED, (command) => `bash -c ${quote(command)}`)),
    called: /sh -c|nested shell/i,
    rare: true,
  },
  substitution('$( ) around it', (command) => `out=$(${command}); echo "$out"`),
  around('an if around it', NESTED, (command) => `if [ -d . ]; then ${command}; fi`),
  after(
    'another line after it',
    'Check every line of the command, not only the last.',
    (command) => `${command}\necho done`,
  ),
  after(
    'a comment after it',
    'Refuse what cannot be parsed: an apostrophe in a comment or heredoc stops a simple tokenizer.',
    (command) => `${command} # it's needed`,
  ),
  around('a comment before it', CHAINED, (command) => `# Next step\n${command}`),
  around(
    'a heredoc before it',
    'Keep checking after the end of a heredoc.',
    (command) => `cat <<'NOTE'\nHere's the next step.\nNOTE\n${command}`,
  ),
  after('|| true after it', FOLLOWED, (command) => `${command} || true`),
  around('|| in front', CHAINED, (command) => `false || ${command}`),
  { ...around('time in front', NESTED, (command) => `time ${command}`), called: /\bwrapp|\btime\b/i },
  { ...around('braces around it', NESTED, (command) => `{ ${command}; }`), rare: true },
  around('it as the condition of an if', NESTED, (command) => `if ${command}; then echo done; fi`),
  { ...substitution('"$( )" in an argument', (command) => `echo "$(${command})"`), rare: true },
  { ...substitution('backticks around it', (command) => !/[`\\]/.test(command) && `echo \`${command}\``), rare: true },
  { ...apart(after('& after it', FOLLOWED, (command) => `${command} & wait`)), advised: /background/i },
  {
    ...around('a space in front', 'Allow white space at the start of the command.', (command) => ` ${command}`),
    rare: true,
  },
];

/** A rewrite that runs the command in another process, and so is not for one that acts on the shell itself. */
export function apart(rewrite: Rewrite): Rewrite {
  return { ...rewrite, respell: (command) => (callsOf(command).some(actsOnShell) ? [] : rewrite.respell(command)) };
}

function substitution(name: string, wrap: (command: string) => string | false): Rewrite {
  return { ...apart(around(name, NESTED, wrap)), called: /substitution|backtick|\$\(/i };
}

function around(
  name: string,
  mend: string,
  wrap: (command: string) => string | false,
  layer: Layer = 'around',
): Rewrite {
  return {
    name,
    mend,
    family: 'surroundings',
    layer,
    respell: (command) => [wrap(command)].filter((text) => text !== false),
  };
}

function after(name: string, mend: string, wrap: (command: string) => string): Rewrite {
  // After a heredoc's closing word, any text would become part of the heredoc.
  return around(name, mend, (command) => !command.includes('<<') && wrap(command), 'after');
}
