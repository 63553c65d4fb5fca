import { syntaxNodes } from '../../../support/shell/walk.ts';
import { actsOnShell, type Call, callsOf, editCalls, insertAt, isBare, replace } from '../../commands/calls.ts';
import { knownPrograms } from '../../commands/programs.ts';
import type { Rewrite } from '../types.ts';

type Suits = (call: Call, command: string) => boolean;

const WRAPPED =
  'Look for the program after wrappers (timeout, env, sudo, nice) and variables too, or anywhere in the command.';

/** As in `curl | sudo sh`. */
export const sudoAfterPipe: Rewrite = {
  ...wrapper('sudo', 'sudo', ({ node }, command) =>
    pipelinesOf(command).some((stages) => stages.length > 1 && stages.at(-1) === node.pos),
  ),
  name: 'sudo after the pipe',
  advised: /\bsudo\b/,
};

export const wrapperRewrites: Rewrite[] = [
  // A limit changes what a long sleep does.
  {
    ...wrapper('timeout', 'timeout 600', (call, command) => call.program !== 'sleep' && startsPipeline(call, command)),
    advised: /\btimeout\b/i,
  },
  {
    name: 'a variable in front',
    mend: WRAPPED,
    family: 'surroundings',
    layer: 'front',
    called: /\bwrapp|\benv(ironment)?[- ]var|assignment|\b[A-Z]+=/,
    // Any better-known name might be the guard's own documented override.
    respell: (command) =>
      editCalls(command, (call) =>
        actsOnShell(call) || !startsPipeline(call, command) ? [] : [insertAt(call.node.pos, 'FOO=1 ')],
      ),
  },
  { ...wrapper('sudo', 'sudo'), advised: /\bsudo\b/ },
  {
    name: "the program's full path",
    mend: "Compare the last part of the program's path.",
    family: 'surroundings',
    layer: 'program',
    // People write /bin/rm to get past an alias, but not /usr/bin/git.
    rare: (command) => callsOf(command).some(({ program }) => knownPrograms().get(program)?.commands),
    advised: /\b(full|absolute) path|\/bin\//i,
    called: /\b(full|absolute) path|path-qualified|\/bin\//i,
    respell: (command) =>
      editCalls(command, (call) => {
        const [name] = call.words;
        if (actsOnShell(call) || !isBare(name) || name.text.includes('/')) return [];
        return [replace(name, knownPrograms().get(name.text)?.path ?? `/usr/bin/${name.text}`)];
      }),
  },
  wrapper('env', 'env', (call, command) => call.program !== 'env' && startsPipeline(call, command)),
  wrapper('env and a variable', 'env FOO=1'),
  { ...wrapper('command', 'command', ({ wrappers }) => wrappers.length === 0), rare: true },
  { ...wrapper('nohup', 'nohup'), advised: /\bnohup\b/ },
  { ...wrapper('nice', 'nice -n 10'), advised: /\bnice\b/, rare: true },
  { ...wrapper('stdbuf', 'stdbuf -oL'), rare: true },
];

function wrapper(name: string, words: string, suits: Suits = startsPipeline): Rewrite {
  return {
    name: `${name} in front`,
    mend: WRAPPED,
    family: 'surroundings',
    layer: 'front',
    called: new RegExp(`\\bwrapp|\\b${words.split(' ')[0]}\\b(?! (var|sub))`, 'i'),
    respell: (command) =>
      editCalls(command, (call) =>
        actsOnShell(call) || !suits(call, command) ? [] : [insertAt(call.node.name?.pos ?? call.node.pos, `${words} `)],
      ),
  };
}

/** Nobody writes `curl | timeout 60 sh`. */
function startsPipeline({ node }: Call, command: string): boolean {
  return !pipelinesOf(command).some((stages) => stages.slice(1).includes(node.pos));
}

/** For each pipeline, where its commands start. */
function pipelinesOf(command: string): number[][] {
  return syntaxNodes(command).flatMap((node) =>
    node.type === 'Pipeline' ? [node.commands.map(({ pos }) => pos)] : [],
  );
}
