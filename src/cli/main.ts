import { existsSync } from 'node:fs';
import { packageVersion } from '../package-files.ts';
import { insideSandbox } from '../sandbox/nesting.ts';
import { didYouMean } from '../support/text/did-you-mean.ts';
import { UserError } from '../support/user-error.ts';
import { complain } from './complain.ts';
import { COMMANDS, helpText } from './help.ts';
import { parseOptions } from './options.ts';
import type { Command } from './types.ts';

const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

export async function main(args: string[]): Promise<void> {
  const interruption = new AbortController();
  for (const [signal, exitCode] of Object.entries(SIGNALS)) {
    // The first signal lets the run report what it has found. A second one ends it at once.
    process.on(signal, () => (interruption.signal.aborted ? process.exit(exitCode) : interruption.abort(exitCode)));
  }
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exit(explain(new UserError(`Cannot write the report: ${error.code}.`)));
  });
  const { signal } = interruption;
  const exitCode = await run(args, signal).catch((error) => (signal.aborted ? 2 : explain(error)));
  process.exitCode = signal.aborted ? signal.reason : exitCode;
}

async function run(args: string[], signal: AbortSignal): Promise<number> {
  const [first = ''] = args;
  const name = Object.hasOwn(COMMANDS, first) ? first : 'check';
  const rest = name === first ? args.slice(1) : args;
  if (rest[0] === '--version') return print(`${packageVersion()}\n`);
  if (insideSandbox()) return print('hook-selftests: started by a hook inside its own sandbox, so it does nothing.\n');

  const { command }: { command: Command } = await import(`./commands/${name}.ts`);
  if (first === 'help' || rest.some((arg) => arg === '--help' || arg === '-h')) return print(helpText(name, command));
  const meant =
    name !== first && /^[a-z]+$/.test(first) && !existsSync(first) && didYouMean(first, Object.keys(COMMANDS));
  if (meant) throw new UserError(`"${first}" is neither a command nor a path.${meant}`);
  const { positionals, options } = parseOptions(rest, command.options);
  return command.run(positionals, options, signal);
}

function print(text: string): number {
  process.stdout.write(text);
  return 0;
}

function explain(error: Error): number {
  const isOurs = !(error instanceof UserError) && !('syscall' in error);
  const detail = process.env.HOOK_SELFTESTS_DEBUG
    ? error.stack
    : `${error.message} (HOOK_SELFTESTS_DEBUG=1 shows where)`;
  complain(isOurs ? `internal error: ${detail}` : error.message);
  return 2;
}
