/** One simple command or test that bash was about to run. */
export interface ShellCommand {
  /** Empty for a command string. */
  script: string;
  line: number;
  text: string;
  cwd: string;
  /** Its first word is no program, function or builtin. */
  missing: boolean;
  /** What each of its expansions stood for, by its text. */
  values: Map<string, string[]>;
  /** The variables that it names and that were not set. */
  unset: string[];
  status?: number;
  /** The commands around it in the same shell. */
  previous?: ShellCommand;
  next?: ShellCommand;
  /** Where it starts in its file, once that has been looked up. */
  offset?: number;
}

/** The commands among a run's records, by their position. */
export function shellCommands(records: string[], expansions: string[], exitCode: number): Map<number, ShellCommand> {
  const commands = new Map<number, ShellCommand>();
  const latest = new Map<string, ShellCommand>();
  const callDepths = new Map<string, number>();
  for (const [index, record] of records.entries()) {
    if (record.startsWith('[')) continue;
    const [head = '', ...picked] = record.split('\x1d');
    const [script = '', line, place = '', statuses = '', missing, cwd = '', text] = head.split('\x1f');
    if (text === undefined) continue;
    const [process, depth, calls] = place.split('.');
    const shell = `${process}.${depth}`;
    const previous = latest.get(shell);
    const command: ShellCommand = {
      script,
      line: Number(line),
      text,
      cwd,
      missing: missing !== '',
      previous,
      ...valuesOf(picked, expansions),
    };
    // Bash shows a call again as it enters the function.
    const isEntry = previous?.text === text && Number(calls) > (callDepths.get(shell) ?? 0);
    callDepths.set(shell, Number(calls));
    if (isEntry) continue;
    if (previous) previous.next = command;
    settle(previous, statuses);
    // A subshell that has ended leaves its status to the command that started it.
    const inner = `${process}.${Number(depth) + 1}`;
    settle(latest.get(inner), statuses.includes(' ') ? '' : statuses, true);
    latest.delete(inner);
    latest.set(shell, command);
    commands.set(index, command);
  }
  const last = [...commands.values()].at(-1);
  if (last && exitCode === 127 && ![...commands.values()].some(({ missing }) => missing)) last.status = exitCode;
  return commands;
}

function valuesOf(picked: string[], expansions: string[]): Pick<ShellCommand, 'values' | 'unset'> {
  const entries = picked.map((entry) => {
    const [number = '', ...words] = entry.split('\x1f');
    return { text: expansions[Number.parseInt(number, 10)] ?? '', words, isSet: number.endsWith('=') };
  });
  return {
    values: new Map(entries.map(({ text, words }) => [text, words])),
    unset: entries.flatMap(({ text, isSet }) => (isSet ? [] : (/\w+/.exec(text) ?? []))),
  };
}

/** Gives the commands of the pipeline that has just ended their statuses. A later, longer list corrects an earlier. */
function settle(last: ShellCommand | undefined, statuses: string, isSubshell = false): void {
  if (statuses === '') return;
  const codes = statuses.split(' ').map(Number);
  let command = last;
  for (let index = codes.length - 1; index >= 0 && command; index--) {
    if (isSubshell && command.status !== undefined) return;
    command.status = codes[index];
    command = command.previous;
  }
}

/** Bash prints a command with white space of its own. */
export function squeezed(text: string): string {
  return text.replace(/\s/g, '');
}
