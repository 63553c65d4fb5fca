import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { killGroup } from '../../../support/system/processes.ts';
import type { Processes } from '../world.ts';
import { type Ask, askerOf } from './server.ts';

const MOST_RESIDENTS = 48;
const LONGEST_CALL_MS = 1000;
const END = '--end of reply--';
/** With these a filter sees its process, or more than one input. A field of the same name is harmless. */
const SEES_PROCESS = /(?<![.\w])(inputs?|input_\w+|halt\w*|env|ENV|ARGS|__loc__|debug|stderr|\w*localtime|mktime)\b/;
const LONG_OPTIONS: Record<string, string> = { '--null-input': '-n', '--raw-output': '-r', '--compact-output': '-c' };

interface Call {
  /** The letters of its options. */
  flags: string;
  filter: string;
  variables: { name: string; value: string; isJson: boolean }[];
}

interface Resident {
  pid: number | undefined;
  ask: Ask;
}

/**
 * Answers the calls that `jq.bash` hands over. Starting jq 1.6 takes as long as the rest of a usual guard, so the real
 * jq is kept up, one for each filter. Whatever might differ, an error above all, is left to a new jq.
 */
export function serveJq(socket: Socket, processes: Processes): { path?: string; stop(): void } {
  /** Nothing for a filter that cannot be kept up. The least recently used is first. */
  const residents = new Map<string, Resident | undefined>();
  const service = {
    path: undefined as string | undefined,
    stop(): void {
      for (const resident of residents.values()) killGroup(resident?.pid);
    },
  };

  const answer = async (input: string, call: Call): Promise<string | undefined> => {
    if (SEES_PROCESS.test(call.filter)) return undefined;
    const args = argumentsFor(call);
    const key = [service.path, ...args].join('\0');
    const resident = residents.has(key) ? residents.get(key) : start(args, service.path, processes);
    residents.delete(key);
    const [[oldestKey = '', oldest] = []] = residents;
    if (residents.size >= MOST_RESIDENTS && residents.delete(oldestKey)) killGroup(oldest?.pid);
    const request = JSON.stringify([input, ...call.variables.map(({ value }) => value)]);
    const reply = await resident?.ask(`${request}\n`, LONGEST_CALL_MS);
    if (reply === undefined) killGroup(resident?.pid);
    residents.set(key, reply === undefined ? undefined : resident);
    return reply && replyTo(call, reply);
  };

  let received = '';
  socket.on('error', () => {});
  socket.setEncoding('utf8').on('data', async (text: string) => {
    received += text;
    const [count, input = '', ...args] = received.split('\0').slice(0, -1);
    if (!count || args.length !== Number(count)) return;
    received = '';
    socket.write(`${(await answer(input, callOf(args))) ?? ''}\0`);
  });
  return service;
}

/** `jq.bash` has seen to it that there is one filter, and only options that are known here. */
function callOf(args: string[]): Call {
  const call: Call = { flags: '', filter: '', variables: [] };
  for (let word = args.shift(); word !== undefined; word = args.shift()) {
    if (word.startsWith('--arg'))
      call.variables.push({ name: args.shift() ?? '', value: args.shift() ?? '', isJson: word === '--argjson' });
    else if (word.startsWith('-')) call.flags += (LONG_OPTIONS[word] ?? word).slice(1);
    else call.filter = word;
  }
  return call;
}

/** A request is the input and the variables' values. The reply is the results, printed as asked, and how it went. */
function argumentsFor({ flags, filter, variables }: Call): string[] {
  const bindings = variables.map(
    ({ name, isJson }, index) => `(.[${index + 1}]${isJson ? ' | fromjson' : ''}) as $${name} | `,
  );
  const input = flags.includes('n') ? 'null' : flags.includes('R') ? '.[0]' : '.[0] | fromjson';
  const program = `(try [${bindings.join('')}${input} | (${filter}\n)] catch null)
    | .[]?, if . == null then 5 elif . == [] then 4 elif .[-1] then 0 else 1 end, [${JSON.stringify(END)}]`;
  return ['--unbuffered', ...['-r', '-c'].filter((option) => flags.includes(option.slice(1))), program];
}

function start(args: string[], PATH: string | undefined, processes: Processes): Resident {
  const [program = '', ...rest] = [...processes.prefix, 'jq', ...args];
  const child = spawn(program, rest, { cwd: '/', env: { PATH }, detached: true, stdio: ['pipe', 'pipe', 'ignore'] });
  child.on('error', () => {});
  processes.spare(child);
  const end = JSON.stringify([END], null, args.includes('-c') ? 0 : 2);
  return { pid: child.pid, ask: askerOf(`\n${end}\n`, child.stdout, child.stdin) };
}

/** The exit status and the output, or nothing if a new jq must say. */
function replyTo({ flags }: Call, reply: string): string | undefined {
  const [output, outcome] = [reply.slice(0, -1), reply.slice(-1)];
  const status = flags.includes('e') || outcome === '5' ? outcome : '0';
  return ['0', '1'].includes(status) && !output.includes('\0') ? status + output : undefined;
}
