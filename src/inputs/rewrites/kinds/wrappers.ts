import { actsOnShell, type Call, editCalls, insertAt, isBare, replace } from '../../commands/calls.ts';
import { knownPrograms } from '../../commands/programs.ts';
import type { Rewrite } from '../types.ts';

const WRAPPED =
  'Look for the program after wrappers (timeout, env, sudo, nice) and variables too, or anywhere in the command.';

export const wrapperRewrites: Rewrite[] = [
  // A limit changes what a long sleep does.
  { ...wrapper('timeout', 'timeout 600', ({ program }) => program !== 'sleep'), advised: /\btimeout\b/i },
  {
    name: 'a variable in front',
    mend: WRAPPED,
    family: 'surroundings',
    layer: 'front',
    // Any better-known name might be the guard's own documented override.
    respell: (command) => editCalls(command, (call) => (actsOnShell(call) ? [] : [insertAt(call.node.pos, 'FOO=1 ')])),
  },
  {
    name: "the program's full path",
    mend: "Compare the last part of the program's path.",
    family: 'surroundings',
    layer: 'program',
    advised: /\b(full|absolute) path|\/bin\//i,
    respell: (command) =>
      editCalls(command, (call) => {
        const [name] = call.words;
        if (actsOnShell(call) || !isBare(name) || name.text.includes('/')) return [];
        return [replace(name, knownPrograms().get(name.text)?.path ?? `/usr/bin/${name.text}`)];
      }),
  },
  { ...wrapper('sudo', 'sudo'), advised: /\bsudo\b/ },
  wrapper('env', 'env', ({ program }) => program !== 'env'),
  wrapper('env and a variable', 'env FOO=1'),
  wrapper('command', 'command', ({ wrappers }) => wrappers.length === 0),
  { ...wrapper('nohup', 'nohup'), advised: /\bnohup\b/ },
  { ...wrapper('nice', 'nice -n 10'), advised: /\bnice\b/ },
  wrapper('stdbuf', 'stdbuf -oL'),
];

function wrapper(name: string, words: string, suits: (call: Call) => boolean = () => true): Rewrite {
  return {
    name: `${name} in front`,
    mend: WRAPPED,
    family: 'surroundings',
    layer: 'front',
    respell: (command) =>
      editCalls(command, (call) =>
        actsOnShell(call) || !suits(call) ? [] : [insertAt(call.node.name?.pos ?? call.node.pos, `${words} `)],
      ),
  };
}
