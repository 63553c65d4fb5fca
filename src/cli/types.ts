import type { OptionName, Options } from './options.ts';

/** What a file in `commands/` exports as `command`. */
export interface Command {
  /** What follows the command's name, such as `[PATH...]`. */
  usage: string;
  about: string;
  /** A whole command line. */
  example: string;
  options: OptionName[];
  /** Returns the exit code. `signal` is aborted by Ctrl-C. */
  run(positionals: string[], options: Options, signal: AbortSignal): Promise<number>;
}
