import { basename } from 'node:path';

interface Wrapper {
  /** Options that take the next word. */
  valued?: string;
  /** Words of its own between the options and the command. */
  operands?: number;
  /** The option whose value is the command. */
  script?: string;
}

/** The programs that the client looks through when it tests an `if` rule. */
const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    builtin: {},
    chrt: { operands: 1 },
    command: {},
    doas: { valued: '-u -C' },
    env: { valued: '-u -C --unset --chdir', script: '-S' },
    exec: { valued: '-a' },
    flock: { valued: '-w -E', operands: 1, script: '-c' },
    ionice: { valued: '-c -n' },
    ltrace: { valued: '-o -e' },
    nice: { valued: '-n' },
    nocorrect: {},
    noglob: {},
    nohup: {},
    nsenter: { valued: '-t' },
    pkexec: { valued: '--user' },
    script: { script: '-c' },
    setsid: {},
    stdbuf: {},
    strace: { valued: '-o -e -p -s' },
    sudo: { valued: '-u -g -C -D -h -p --user --group' },
    taskset: { operands: 1 },
    time: {},
    timeout: { valued: '-s -k --signal --kill-after', operands: 1 },
    unshare: {},
    watch: { valued: '-n --interval' },
    xargs: { valued: '-I -n -P -L -d -a -s -E' },
  }),
);

/** The command that a wrapper such as `sudo` runs. Undefined for any other program. */
export function wrappedCommand([program = '', ...args]: string[]): string[] | undefined {
  const wrapper = WRAPPERS.get(basename(program));
  if (!wrapper || (program === 'command' && /^-[vV]/.test(args[0] ?? ''))) return undefined;
  let operands = wrapper.operands ?? 0;
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (word === wrapper.script) return args[index + 1]?.split(' ');
    if (wrapper.valued?.split(' ').includes(word)) index++;
    else if (!/^(-|\w+=)/.test(word) && operands-- === 0) return args.slice(index);
  }
  return [];
}
