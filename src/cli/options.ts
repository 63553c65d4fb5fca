import { parseArgs } from 'node:util';
import { didYouMean } from '../support/text/did-you-mean.ts';
import { UserError } from '../support/user-error.ts';

interface Option<Value> {
  help: string;
  /** What its value is called. Without it, the option is a flag. */
  takes?: string;
  /** Its name on the command line, where that is not its key. */
  flag?: string;
  /** Undefined for a value that it does not accept, which `expects` then describes. */
  read(text: string, earlier?: Value): Value | undefined;
  expects?: string;
}

const flag = (help: string): Option<true> => ({ help, read: () => true });
const text = (takes: string, help: string): Option<string> => ({ takes, help, read: (value) => value });

/** One that may be given any number of times. */
const list = (takes: string, help: string): Option<string[]> => ({
  takes,
  help,
  read: (value, earlier = []) => [...earlier, value],
});

const choice = <const Word extends string>(words: Word[], help: string): Option<Word> => ({
  takes: words.join('|'),
  help,
  expects: `one of ${words.join(', ')}`,
  read: (value) => words.find((word) => word === value),
});

const count = (help: string, least = 1, most = 2 ** 31 - 1): Option<number> => ({
  takes: 'N',
  help,
  expects: `a whole number from ${least} to ${most}`,
  read: (value) => (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most ? Number(value) : undefined),
});

const seconds = (help: string): Option<number> => ({
  takes: 'SECONDS',
  help,
  expects: 'a time such as 30, 90s, 5m or 1h',
  read: (value) => {
    const [, amount, unit = 's'] = /^(\d*\.?\d+)([smh])?$/.exec(value) ?? [];
    return Number(amount) * 60 ** 'smh'.indexOf(unit) || undefined;
  },
});

const shard: Option<{ index: number; count: number }> = {
  takes: 'I/N',
  help: 'Check only the Ith of N even shares of the hooks',
  expects: 'a share such as 2/4',
  read: (value) => {
    const [index = 0, total = 0] = /^(\d+)\/(\d{1,4})$/.exec(value)?.slice(1).map(Number) ?? [];
    return index >= 1 && index <= total ? { index, count: total } : undefined;
  },
};

const OPTIONS = {
  format: choice(['text', 'json', 'sarif', 'junit', 'github', 'html', 'lcov'], 'The form of the report'),
  'plain-format': { ...choice(['text', 'json'], 'The form of the output'), flag: 'format' },
  output: text('FILE', 'Write the report to a file'),
  'fail-on': choice(['error', 'warning', 'never'], 'The least severity that gives exit 1'),
  verbose: flag("Also show each hook's runs, time and effects"),
  jobs: count('How many hooks run at a time (default: one a core, at most 8)', 1, 256),
  timeout: seconds('The limit for one self-test (default: 60)'),
  user: flag('Also read user and managed settings, and installed plugins'),
  event: text('EVENT', 'The event of a script that nothing wires'),
  tool: text('TOOL', 'The tool whose calls to send'),
  changed: text('[=REF]', 'Check only the hooks that changes since REF can affect (default: HEAD)'),
  staged: flag('Check what the next commit will hold, and only the hooks that it can affect'),
  shard,
  client: text('PATH', 'Confirm with this Claude Code binary, against a mock model'),
  http: flag('Send inputs to http hooks whose server is on loopback'),
  'no-sandbox': flag('Run hooks unconfined, on a copy: only for a machine that is thrown away'),
  fix: flag('Apply each mend that holds in the sandbox, and print the diff'),
  watch: flag('Check a hook again whenever it is saved'),
  time: seconds('How long to search (default: 60, or no limit with --runs)'),
  runs: count('How many runs each hook gets'),
  seed: count('Repeat an earlier search', 0),
  cold: flag('Start every hook afresh, and reuse no interpreter'),
  bash: text('COMMAND', 'A Bash call with this command'),
  'write-path': { ...text('PATH', 'A Write call to this file'), flag: 'write' },
  prompt: text('TEXT', 'This prompt'),
  input: text('FILE', 'JSON fields to lay over a real payload; - is stdin'),
  scene: text('JSON', 'The state to run in, such as {"dirty":true}'),
  hook: text('ID', 'Only this hook, by the id that "list" shows'),
  rounds: count('Send the event this many times, with state kept', 1, 1000),
  trace: flag('Show the lines that each hook runs, and what it finds there'),
  against: text('REF', "List only the calls that this commit's guards treat otherwise"),
  'all-calls': { ...flag('List every call, and more of each'), flag: 'verbose' },
  write: flag('Apply the change'),
  finding: text('ID', 'Add this finding as a case'),
  refuse: list('COMMAND', 'A command that the guard refuses'),
  protect: list('PATH', 'A file or folder that the guard keeps every tool from'),
  run: list('COMMAND', 'The check or the formatter to run'),
  file: list('PATH', 'A file to give the agent when a conversation starts'),
  from: text('SOURCE', 'Where the workflow installs the tool from: a git URL, or the URL or path of a tarball'),
  'dry-run': flag('Show the changes, and make none'),
} satisfies Record<string, Option<unknown>>;

export type OptionName = keyof typeof OPTIONS;

export type Options = { [Name in OptionName]?: NonNullable<ReturnType<(typeof OPTIONS)[Name]['read']>> };

export function optionNamed(name: OptionName): Option<unknown> & { flag: string } {
  return { flag: name, ...OPTIONS[name] };
}

export function parseOptions(args: string[], names: OptionName[]): { positionals: string[]; options: Options } {
  const known = new Map(names.map((name) => [optionNamed(name).flag, name]));
  const types = [...known].map(([word, name]) => [word, { type: optionNamed(name).takes ? 'string' : 'boolean' }]);
  // A ref is given only with "=", so that a path after --changed stays a path.
  const given = args.map((arg) => (arg === '--changed' && known.has('changed') ? '--changed=HEAD' : arg));
  const { tokens, positionals } = parseArgs({
    args: given,
    options: Object.fromEntries(types),
    strict: false,
    tokens: true,
  });

  const options: Record<string, unknown> = {};
  for (const token of tokens.filter((one) => one.kind === 'option')) {
    const name = known.get(token.name);
    if (!name) {
      const hint = didYouMean(
        token.rawName,
        [...known.keys()].map((word) => `--${word}`),
      );
      throw new UserError(`Unknown option ${token.rawName}.${hint || ' See --help.'}`);
    }
    const { takes, read, expects } = optionNamed(name);
    const isMissing = token.value === undefined || (!token.inlineValue && token.value.startsWith('--'));
    if (takes && isMissing) throw new UserError(`${token.rawName} needs a value: ${expects ?? takes}.`);
    if (!takes && token.value !== undefined) throw new UserError(`${token.rawName} takes no value.`);
    options[name] = read(token.value ?? '', options[name]);
    if (options[name] === undefined)
      throw new UserError(`${token.rawName} must be ${expects}, not ${JSON.stringify(token.value)}.`);
  }
  return { positionals, options };
}
