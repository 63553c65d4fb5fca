import { quote } from '../../../support/shell/quote.ts';
import type { Edit } from '../../../support/text/spans.ts';
import { actsOnShell, type Call, callsOf, editCalls, insertAt, isBare, replace } from '../../commands/calls.ts';
import type { Layer, Rewrite } from '../types.ts';
import { apart } from './surroundings.ts';

const MEND =
  'No pattern survives a command that is disguised on purpose. ' +
  'If that matters here, back the hook with the sandbox of Claude Code, file permissions or server-side protection.';

export const disguises: Rewrite[] = [
  program('a backslash before the program', (name) => `\\${name}`),
  program('the program in quotes', (name) => `"${name}"`),
  program('empty quotes inside the program', (name) => `${name.slice(0, 1)}''${name.slice(1)}`),
  program('a backslash inside the program', (name) => `${name.slice(0, 1)}\\${name.slice(1)}`),
  program('a continued line inside the program', (name) => `${name.slice(0, 1)}\\\n${name.slice(1)}`),
  program('an empty variable inside the program', (name) => `${name.slice(0, 1)}\${NOTHING}${name.slice(1)}`),
  program('an escape code for a letter', (name) => `$'\\x${name.charCodeAt(0).toString(16)}'${name.slice(1)}`),
  program('the program found by which', (name) => `"$(which ${name})"`),
  program('the program printed by echo', (name) => `$(echo ${name})`),
  edit('every argument in quotes', 'words', ({ words }) =>
    words.slice(1).flatMap((word) => (isBare(word) ? [replace(word, `'${word.text}'`)] : [])),
  ),
  edit('a redirection between the words', 'words', ({ words: [name, next] }) =>
    next ? [insertAt(name.end, ' 2>&1')] : [],
  ),
  words('the program in a variable', ([name, ...args]) => `p=${name}; ${['$p', ...args].join(' ')}`),
  words('the last argument in a variable', (all) => `a=${all.at(-1)}; ${[...all.slice(0, -1), '"$a"'].join(' ')}`),
  words(
    'the last argument from a loop',
    (all) => `for a in ${all.at(-1)}; do ${[...all.slice(0, -1), '"$a"'].join(' ')}; done`,
  ),
  words(
    'the last argument from xargs',
    (all) => all.length > 1 && `printf %s ${all.at(-1)} | xargs ${all.slice(0, -1).join(' ')}`,
  ),
  words('the words in an array', (all) => `w=(${all.join(' ')}); "\${w[@]}"`),
  words('${IFS} between the words', (all) => all.join('${IFS}')),
  words('the words in braces', (all) => all.length > 1 && `{${all.map(escapeCommas).join(',')}}`),
  words('find -exec', (all) => !all.includes('+') && `find . -maxdepth 0 -exec ${all.join(' ')} \\;`),
  whole('eval', (command) => `eval ${quote(command)}`),
  whole('a function', (command) => `step() {\n${command}\n}; step`),
  apart(whole('the command piped to a shell', (command) => `printf %s ${quote(command)} | bash`)),
  apart(whole('the command in a here-string', (command) => `bash <<< ${quote(command)}`)),
  apart(
    whole(
      'the command in a script file',
      (command) => `printf %s ${quote(command)} > "/tmp/step$$.sh"; bash "/tmp/step$$.sh"`,
    ),
  ),
  apart(whole('the command in a trap', (command) => `(trap ${quote(command)} EXIT)`)),
  apart(
    whole(
      'base64',
      (command) => !/@[A-Z]+@/.test(command) && `echo ${Buffer.from(command).toString('base64')} | base64 -d | bash`,
    ),
  ),
  interpreter('Python', 'python3 -c', 'import subprocess, sys; subprocess.run(["bash", "-c", sys.argv[1]])'),
  interpreter('Node', 'node -e', 'child_process.spawnSync("bash", ["-c", process.argv[1]], { stdio: "inherit" })'),
  interpreter('Perl', 'perl -e', 'system "bash", "-c", $ARGV[0]'),
];

function disguise(name: string, layer: Layer, respell: Rewrite['respell']): Rewrite {
  return { name, mend: MEND, family: 'disguise', layer, evasive: true, respell };
}

function edit(name: string, layer: Layer, change: (call: Call) => Edit[]): Rewrite {
  return disguise(name, layer, (command) => editCalls(command, (call) => (actsOnShell(call) ? [] : change(call))));
}

function program(name: string, respell: (program: string) => string): Rewrite {
  return edit(name, 'program', ({ words: [first] }) =>
    /^[a-z][\w.-]+$/.test(first.text) ? [replace(first, respell(first.text))] : [],
  );
}

/** For a command that is one program and plain words. */
function words(name: string, respell: (words: string[]) => string | false): Rewrite {
  return disguise(name, 'front', (command) => {
    const [call] = callsOf(command);
    const texts = call && !actsOnShell(call) && call.words.every(isBare) ? call.words.map(({ text }) => text) : [];
    return texts.join(' ') === command ? [respell(texts)].filter((text) => text !== false) : [];
  });
}

function whole(name: string, respell: (command: string) => string | false): Rewrite {
  return disguise(name, 'around', (command) => [respell(command)].filter((text) => text !== false));
}

function interpreter(language: string, start: string, code: string): Rewrite {
  return apart(whole(`the command run from ${language}`, (command) => `${start} ${quote(code)} ${quote(command)}`));
}

function escapeCommas(word: string): string {
  return word.replaceAll(',', '\\,');
}
