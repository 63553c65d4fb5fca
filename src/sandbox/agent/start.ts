import { spawn, spawnSync } from 'node:child_process';
import { closeSync, constants, existsSync, openSync, readSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';

export interface Command {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  stdin?: string;
}

export interface Started {
  pid: number | undefined;
  stdout: Readable;
  stderr: Readable;
  /** The exit code. Death by a signal is 1, and a program that cannot be started 126 or 127. */
  exited: Promise<{ exitCode: number; cause?: string }>;
}

/** Starts a command as the client does: in a session of its own, with sockets for stdio. Node's "pipes" are sockets. */
export function startOnSockets({ argv: [program = '', ...args], cwd, env, stdin }: Command): Started {
  const child = spawn(program, args, { cwd, env, detached: true });
  child.stdin.on('error', () => {}).end(stdin); // A hook need not read its input.
  child.on('exit', () => child.stdin.destroy());
  return { pid: child.pid, stdout: child.stdout, stderr: child.stderr, exited: exitOf(child) };
}

/** Starts a command with streams that can be opened by name, as `/dev/stdin` and `/dev/stderr`. */
export function startOnPipes({ argv: [program = '', ...args], cwd, env, stdin }: Command): Started {
  if (!existsSync('stdout')) spawnSync('mkfifo', ['stdout', 'stderr']);
  const [stdout, stderr] = [pipeReader('stdout'), pipeReader('stderr')];
  if (stdin !== undefined) writeFileSync('stdin', stdin);
  const stdio = [
    openSync(stdin === undefined ? '/dev/null' : 'stdin', 'r'),
    openSync('stdout', 'w'),
    openSync('stderr', 'w'),
  ];
  const child = spawn(program, args, { cwd, env, detached: true, stdio });
  for (const descriptor of stdio) closeSync(descriptor);
  child.on('exit', () => [stdout, stderr].map(({ endIfDrained }) => endIfDrained()));
  return { pid: child.pid, stdout: stdout.stream, stderr: stderr.stream, exited: exitOf(child) };
}

/** macOS does not announce the end of a named pipe, but a read finds it. */
function pipeReader(name: string): { stream: Socket; endIfDrained(): void } {
  const fd = openSync(name, constants.O_RDONLY | constants.O_NONBLOCK);
  const stream = new Socket({ fd, writable: false });
  const endIfDrained = (): void => {
    try {
      while (stream.readable) {
        const buffer = Buffer.allocUnsafe(64 * 1024);
        const length = readSync(fd, buffer);
        stream.push(length === 0 ? null : buffer.subarray(0, length));
        if (length === 0) return;
      }
    } catch {
      // A child in the background still holds the pipe.
    }
  };
  return { stream, endIfDrained };
}

function exitOf(child: ReturnType<typeof spawn>): Started['exited'] {
  return new Promise((resolve) => {
    child.on('exit', (code) => resolve({ exitCode: code ?? 1 }));
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      const [exitCode, words] = code === 'ENOENT' ? [127, 'No such file or directory'] : [126, 'Permission denied'];
      resolve({ exitCode, cause: `failed to execute ${child.spawnfile}: ${words}\n` });
    });
  });
}
