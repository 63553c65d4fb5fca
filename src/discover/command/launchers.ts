import { basename } from 'node:path';

/** A program that starts what follows its own options. */
interface Launcher {
  name: RegExp;
  /** Of these words one must follow the name, unless one of them is empty. */
  verbs?: string[];
  /** Options that take the next word. */
  valued?: string;
  /** Options after which no script follows. */
  inline?: RegExp;
  /** Words between the options and what is started, such as a duration. */
  operands?: number;
  /** `file`: it reads a script. `task`: it runs a script, or a program of its own. `command`: it starts a program. */
  takes: 'file' | 'task' | 'command';
}

const NODE_VALUED =
  '-r --require --import --loader --experimental-loader --env-file --tsconfig -P --project -C --conditions';
const UV_VALUED =
  '--with -w --with-requirements --with-editable --python -p --project --directory --env-file --extra --group --package --from --index --index-url --cache-dir --config-file --spec';

const LAUNCHERS: Launcher[] = [
  { name: /^(ba|da|z|k|fi)?sh$/, valued: '-o +o -O -eo -euo -uo', inline: /^-[a-z]*[cs]/, takes: 'file' },
  { name: /^(\.|source)$/, takes: 'file' },
  { name: /^(python[\d.]*|py|pypy3?)$/, valued: '-W -X', inline: /^-[A-Za-z]*[cmV]$/, takes: 'file' },
  {
    name: /^(node(js)?|tsx|ts-node|vite-node|jiti|zx)$/,
    valued: NODE_VALUED,
    inline: /^(-[ep]+|--(eval|print|run|test))\b/,
    takes: 'file',
  },
  { name: /^(ruby|perl|php|lua|nu|elixir|osascript)$/, valued: '-I -d', inline: /^-[a-z]*[eErc]$/, takes: 'file' },
  { name: /^(pwsh|powershell)$/, valued: '-ExecutionPolicy', inline: /^-c(ommand)?$/i, takes: 'file' },
  {
    name: /^(deno|bun|go)$/,
    verbs: ['run', 'x', ''],
    valued: '--config -c --cwd --preload',
    inline: /^(-e|--eval|eval)$/,
    takes: 'task',
  },
  {
    name: /^(uv|poetry|pipenv|pdm|hatch|pipx|pixi)$/,
    verbs: ['run'],
    valued: UV_VALUED,
    inline: /^(-m|--module)$/,
    takes: 'task',
  },
  { name: /^(npx|bunx|pnpx|uvx)$/, valued: `${UV_VALUED} --prefix`, inline: /^(-c|--call)$/, takes: 'task' },
  {
    name: /^(pnpm|npm|bundle|mise)$/,
    verbs: ['exec', 'dlx', 'x'],
    valued: '-C --dir --prefix --filter',
    takes: 'task',
  },
  { name: /^(pnpm|yarn)$/, verbs: ['exec', 'dlx', 'run', ''], valued: '-C --dir --cwd --filter', takes: 'task' },
  {
    name: /^(env|exec|nohup|nice|time|setsid|stdbuf|command)$/,
    valued: '-u -n -a',
    inline: /^-[vVSC]$/,
    takes: 'command',
  },
  { name: /^g?timeout$/, valued: '-k -s --signal --kill-after', operands: 1, takes: 'command' },
];

const MOVES = /^(--directory|--cwd|--dir|-C)(=|$)/;

export interface Launch {
  /** The places of the words that are looked up on PATH or started as files. */
  programs: number[];
  /** The place of the word that says what is run in the end. */
  target: number;
  /** How the target is run: started as a program, read by an interpreter, or neither, as with `python -c`. */
  as: 'program' | 'script' | 'task' | 'inline';
  /** The place of the first word that is more than a wrapper such as `env`. */
  runner: number;
  /** An option has changed the folder that relative paths start from. */
  moved: boolean;
}

/** Looks through interpreters and wrappers. A word is undefined where its value is not known. */
export function launchOf(words: (string | undefined)[]): Launch {
  const launch: Launch = { programs: [0], target: 0, as: 'program', runner: 0, moved: false };
  for (;;) {
    const name = basename(words[launch.target] ?? '').replace(/@.*/, '');
    const step = LAUNCHERS.filter((launcher) => launcher.name.test(name))
      .map((launcher) => ({ launcher, next: operandOf(launcher, words, launch.target) }))
      .find(({ next }) => next !== undefined);
    if (step?.next === undefined) return launch;
    const { launcher, next } = step;
    if (isInline(launcher, words[next] ?? '')) return { ...launch, target: next, as: 'inline' };
    launch.moved ||= words.slice(launch.target, next).some((word) => MOVES.test(word ?? ''));
    const isWrapper = launcher.takes === 'command';
    if (isWrapper && launch.runner === launch.target) launch.runner = next;
    launch.target = next;
    if (launcher.takes === 'file') return { ...launch, as: 'script' };
    launch.as = isWrapper ? 'program' : 'task';
    if (isWrapper) launch.programs.push(next);
  }
}

// A lone dash stands for a script on stdin.
function isInline({ inline, takes }: Launcher, word: string): boolean {
  return (word === '-' && takes !== 'command') || (inline?.test(word) ?? false);
}

function operandOf(launcher: Launcher, words: (string | undefined)[], start: number): number | undefined {
  const valued = launcher.valued?.split(' ') ?? [];
  let verbs = launcher.verbs;
  for (let index = start + 1; index < words.length; index++) {
    const word = words[index] ?? '';
    if (valued.includes(word)) index++;
    else if (isInline(launcher, word)) return index;
    else if (/^(-|\w+=)/.test(word)) continue;
    else if (word !== '' && verbs?.includes(word)) verbs = undefined;
    else if (verbs && !verbs.includes('')) return undefined;
    else return index + (launcher.operands ?? 0) < words.length ? index + (launcher.operands ?? 0) : undefined;
  }
  return undefined;
}
